// The light that falls on a surface, in linear HDR.

#include "clouds.glsl"
#include "daylight.glsl"
#include "shadow.glsl"

const vec3 LAMPLIGHT = vec3(1.55, 0.84, 0.36);
const vec3 DARKEST = vec3(0.008, 0.009, 0.013);

// The share of the sun or moon that a surface can see.
float direct_share(vec3 point, vec3 normal, Place place, Daylight day, float sky) {
#ifdef SHADOWS
    float share = sunlit_share(point, normal, day.toward) * smoothstep(0.15, 0.6, sky);
#ifdef CLOUDS
    share *= cloud_shade(point, place, day.toward);
#endif
    return share;
#else
    // Sky light is full only under open sky, which makes a fair shadow from straight above.
    return smoothstep(0.72, 1.0, sky);
#endif
}

// Lamps hardly show in sunshine.
float lamp_strength(Daylight day, vec2 light) {
    return max(1.0 - 2.2 * light.x * light.x * day.ambient.g, 0.0);
}

vec3 ambient_light(vec3 normal, Place place, Daylight day, vec2 light) {
    // Some light always favours one wall over the next, or a cave would lose its shape.
    float facing = 0.78 + 0.22 * dot(normal, place.up) + 0.09 * dot(normal, vec3(0.8, 0.36, 0.48));
    float sky = light.x * light.x * (0.35 + 0.65 * light.x);
    float block = light.y * light.y * (0.25 + 0.75 * light.y * light.y);
    return (day.ambient * sky + LAMPLIGHT * block * lamp_strength(day, light) + DARKEST) * facing;
}

vec3 point_light(vec3 point, vec3 normal) {
    vec3 total = vec3(0.0);
    for (int index = 0; index < int(frame.light_count); index++) {
        vec3 toward = frame.light_places[index].xyz - point;
        float distance = length(toward);
        float left = max(1.0 - distance / frame.light_places[index].w, 0.0);
        float facing = 0.3 + 0.7 * max(dot(normal, toward) / distance, 0.0);
        total += frame.light_colors[index].rgb * left * left * facing;
    }
    return total;
}

// `direct` comes from direct_share.
vec3 light_on(vec3 point, vec3 normal, Place place, Daylight day, vec2 light, float direct) {
    // A little wrap-round keeps level ground from going dull under a low sun.
    float facing = max(dot(normal, day.toward) + 0.12, 0.0) / 1.12;
    return day.direct * facing * direct + ambient_light(normal, place, day, light)
         + point_light(point, normal) * lamp_strength(day, light);
}

vec3 glow_of(vec3 albedo) {
    return albedo * (1.1 + 1.9 * albedo.g);
}
