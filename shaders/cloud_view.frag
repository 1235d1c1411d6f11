// Marches the cloud layer at a low resolution. The result is premultiplied.

#include "camera.glsl"
#include "clouds.glsl"
#include "color.glsl"
#include "daylight.glsl"

uniform int steps;

// Optical depth across the whole layer. The widest part of a cloud is this far up it.
const float DENSITY = 9.0;
const float WAIST = 0.22;

in vec2 screen;
out vec4 clouds;

void main() {
    vec3 direction = normalize(ray_through(screen));
    vec2 stretch = cloud_stretch(direction);
    float thickness = frame.cloud_top - frame.cloud_base;
    float span = clamp(stretch.y - stretch.x, 0.0, 40.0 * thickness);
    clouds = vec4(0.0);
    if (span <= 0.0) return;

    // Inside the layer, steps crowd towards the eye.
    float crowding = stretch.x > 0.0 ? 0.0 : 0.9, jitter = 0.25 + 0.5 * dither(gl_FragCoord.xy);
    float clear = 1.0;
    vec3 seen = vec3(0.0);  // weighted sums of distance, level in the layer, and the cloud's height
    for (int index = 0; index < steps; index++) {
        float share = (float(index) + jitter) / float(steps);
        float distance = stretch.x + span * share * mix(1.0, share, crowding);
        float stride = span / float(steps) * mix(1.0, 2.0 * share, crowding);
        vec3 point = direction * distance;
        float level = (place_of(point).altitude - frame.cloud_base) / thickness;
        float bulge = level > WAIST ? (level - WAIST) / (1.0 - WAIST) : 0.7 * (WAIST - level) / WAIST;
        float height = cloud_height_over(point);
        float density = smoothstep(0.0, 0.42, height - bulge * bulge);
        float absorbed = clear * (1.0 - exp(-DENSITY * density * min(stride / thickness, 0.5)));
        seen += absorbed * vec3(distance - stretch.x, level, height);
        clear -= absorbed;
    }
    float opacity = 1.0 - clear;
    seen /= max(opacity, 1e-5);

    vec3 point = direction * (stretch.x + seen.x);
    Place place = place_of(point);
    Daylight day = daylight_at(Place(place.up, 0.35 * place.altitude));
    // Bright on top, where thin, and on the side that faces the light.
    float overhead = max(sqrt(seen.z) - seen.y, 0.0);
    float sunward = cloud_height_over(point + day.toward * 0.6 * thickness) - cloud_height_over(point);
    float lit = clamp(exp(-1.5 * overhead) * 1.25 - 1.3 * sunward, 0.12, 1.3);
    vec3 color = day.direct * lit + day.ambient * (0.8 + 0.5 * seen.y) + 0.25 * air_color(day.sun_height, direction, 1.0);

    // From below, far clouds melt into the haze. From space, those past the rim are too thin to see.
    float fade = exp(-(1.0 - frame.in_space) * (stretch.x + seen.x) / frame.cloud_sight);
    float lowest = place_of(direction * max(-dot(direction, frame.eye_outward) / frame.air_curvature, 0.0)).altitude;
    fade *= 1.0 - frame.in_space * smoothstep(-0.5, 0.7, lowest / frame.cloud_base);
    clouds = vec4(color, 1.0) * opacity * fade;
}
