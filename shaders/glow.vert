// A disc of light that faces the eye, or a ribbon from its start to a different end.

#include "camera.glsl"

layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;
layout(location = 2) in vec2 radii;  // in metres, and the least in radians
layout(location = 3) in vec4 color;
layout(location = 4) in float is_in_sky;

out vec3 across;  // from its middle, and then a ribbon's share of the way to its end
out vec4 clip;
flat out vec4 tint;
flat out float veiled;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    bool is_disc = start == end;
    vec3 point = corner.y < 0.0 ? start : end;
    float distance = max(length(point), 1e-6);
    float radius = max(radii.x, max(radii.y, 1.5 * frame.pixel_angle) * distance);
    // What is in the sky may lie before the near plane, which moves out with altitude.
    float push = max(is_in_sky * 2.0 * frame.near / distance, 1.0);
    tint = color;
    veiled = is_in_sky;
    if (is_disc) {
        point += radius * (corner.x * normalize(frame.screen_right) + corner.y * normalize(frame.screen_up));
        // Drawn nearer, along the same rays, so that the ground does not cut it.
        point *= max(1.0 - radius / distance, 0.3);
        tint *= smoothstep(0.3, 1.5, distance / radius);
        across = vec3(corner, 0.0);
    } else {
        vec3 aside = cross(normalize(end - start), start / max(length(start), 1e-6));
        point += aside * (corner.x * radius / max(length(aside), 1e-9));
        // The width is divided out for each pixel, or a tapering ribbon would kink.
        across = vec3(corner.x * radius, radius, corner.y < 0.0 ? 1e-6 : 1.0);
    }
    gl_Position = clip = clip_from_point(point * push);
}
