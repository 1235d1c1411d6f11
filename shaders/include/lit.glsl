// The colour of a surface as the eye sees it, in linear HDR.

#include "air.glsl"
#include "color.glsl"
#include "gbuffer.glsl"
#include "shading.glsl"
#include "water.glsl"

// `open` is the share of the sun or moon that arrives.
vec3 light_on(Surface surface, vec3 point, Place place, Daylight day, float open) {
    // Some light comes through a leaf.
    float through = surface.finish == FOLIAGE ? 0.16 * surface.light.x * surface.light.x : 0.0;
    return day.direct * (facing(surface.normal, day.toward) * open + through)
         + indirect_light(point, surface.normal, place, day, surface.light);
}

vec3 lit(Surface surface, vec3 point, vec4 haze, vec2 screen) {
    Place place = place_of(point);
    Daylight day = daylight_at(place);
    // Eight bits would show as bands on level ground, whose true normal is known.
    if (dot(surface.normal, place.up) > 0.99 || surface.finish == WATERY) surface.normal = place.up;

    float open = open_share(point, place, day, surface.light.x) * sunlit_share(point, surface.normal, day.toward);
    vec3 albedo = linear_from_encoded(surface.color);
    vec3 color = surface.finish == GLOWING ? glow_of(albedo) : as_seen(albedo, light_on(surface, point, place, day, open));
#ifdef FAR_LAND
    Mirror mirror = mirror_at(point, surface.normal, day.toward);
    vec3 mirrored = mix(color, mirrored_from_afar(mirror, haze.rgb), mirror.fresnel);
    color = surface.finish == WATERY ? mirrored + day.direct * open * mirror.glint : color;
#endif
    return through_air(color, air_before(point, place, day.sun_height), haze, screen, surface.light.x);
}
