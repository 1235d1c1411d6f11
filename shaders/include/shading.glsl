// The light that falls on a surface, in linear HDR.

#include "clouds.glsl"
#include "daylight.glsl"
#include "shadow.glsl"

const vec3 LAMPLIGHT = vec3(1.9, 0.92, 0.33);
const vec3 DARKEST = vec3(0.009, 0.01, 0.014);

// The share of the sun or moon that gets past clouds and roofs, shadow maps aside.
float open_share(vec3 point, Place place, Daylight day, float sky) {
#ifdef SHADOWS
    return smoothstep(0.15, 0.6, sky) * cloud_shade(point, place, day.toward);
#else
    // Sky light is full only under open sky, which makes a fair shadow from straight above.
    return smoothstep(0.72, 1.0, sky);
#endif
}

float facing(vec3 normal, vec3 toward) {
    // A little wrap-round keeps level ground from going dull under a low sun.
    return max(dot(normal, toward) + 0.15, 0.0) / 1.15;
}

vec3 point_light(vec3 point, vec3 normal) {
    vec3 total = vec3(0.0);
#ifdef POINT_LIGHTS
    for (int index = 0; index < POINT_LIGHTS; index++) {
        vec3 toward = frame.light_places[index].xyz - point;
        float distance = length(toward);
        float left = max(1.0 - distance / frame.light_places[index].w, 0.0);
        total += frame.light_colors[index].rgb * left * left * (0.3 + 0.7 * max(dot(normal, toward) / distance, 0.0));
    }
#endif
    return total;
}

// From the sky as a whole, from blocks and from point lights. `light` is sky and block light.
vec3 indirect_light(vec3 point, vec3 normal, Place place, Daylight day, vec2 light) {
    // Some light always favours one wall over the next, or a cave would lose its shape.
    float turned = 0.92 + 0.14 * dot(normal, place.up) + 0.09 * dot(normal, vec3(0.8, 0.36, 0.48));
    vec3 sky = day.ambient * light.x * light.x * (0.35 + 0.65 * light.x);
    float block = light.y * light.y * (0.25 + 0.75 * light.y * light.y);
    // Lamps hardly show in sunshine.
    float lamps = max(1.0 - 1.9 * sky.g, 0.0);
    return (sky + LAMPLIGHT * block * lamps + DARKEST) * turned + point_light(point, normal) * lamps;
}

// In dim light the eye loses colour, which is what makes a night look blue.
float dimness_in(vec3 light) {
    return max(0.6 - 3.0 * light.r, 0.0);
}

vec3 greyed(vec3 albedo, float dimness) {
    return mix(albedo, vec3(dot(albedo, vec3(0.36))), dimness);
}

vec3 as_seen(vec3 albedo, vec3 light) {
    return greyed(albedo, dimness_in(light)) * light;
}

float glow_gain(vec3 albedo) {
    return 0.95 + 1.5 * albedo.g * albedo.g;
}

vec3 glow_of(vec3 albedo) {
    return albedo * glow_gain(albedo);
}
