// The air of a cave that has a light of its own: a glow on every surface, and a haze before it.
// The result is blended over the lit scene, with its alpha multiplied in.

#include "camera.glsl"
#include "color.glsl"
#include "gbuffer.glsl"

uniform vec3 haze;
uniform vec3 glow;
uniform float strength;
uniform float sight;  // metres, to where the land may end
uniform float top;  // metres over the eye, to where this air ends

in vec2 screen;
out vec4 result;

void main() {
    Surface surface = surface_at(screen);
    vec3 ray = ray_through(screen);
    float depth = depth_at(screen), rise = dot(normalize(ray), frame.up);
    float distance = depth < 1.0 ? length(ray) * forward_from_depth(depth) : sight;
    float path = min(distance, top / max(rise, 1e-4)) / sight;
    // Opaque before the last chunk, since nothing is drawn beyond it down here.
    float fog = mix(0.8 * path, 1.0, smoothstep(0.6, 0.92, path));

    // The glow comes from the floor, so walls and the ceiling have the most of it.
    float turned = 0.62 - 0.22 * dot(surface.normal, frame.up) + 0.2 * dot(surface.normal, vec3(0.8, 0.36, 0.48));
    float unlit = surface.finish == GLOWING ? 0.0 : 1.0 - surface.light.x;
    vec3 lit = linear_from_encoded(surface.color) * glow * turned * unlit;
    vec3 air = haze * (1.0 - 0.75 * clamp(2.5 * rise + 0.45, 0.0, 1.0));
#ifdef HDR
    result = strength * vec4(mix(lit, air, fog), fog);
#else
    // Encoded colours add up to more than the light does, so a lit surface gets less.
    vec3 added = tone_mapped(lit) * (0.8 - 0.6 * surface.light.y);
    fog = mix(fog, sqrt(fog), 0.4);
    result = strength * vec4(mix(added, tone_mapped(air), fog), fog);
#endif
}
