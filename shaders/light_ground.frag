// The lighting pass, for every pixel that has a surface.

#include "air.glsl"
#include "camera.glsl"
#include "color.glsl"
#include "gbuffer.glsl"
#include "shading.glsl"
#include "water.glsl"

in vec2 screen;
out vec4 result;

void main() {
    Surface surface = surface_at(screen);
    vec3 point = ray_through(screen) * forward_from_depth(depth_at(screen));
    Place place = place_of(point);
    Daylight day = daylight_at(place);
    // Eight bits would show as bands on level ground, whose true normal is known.
    vec3 normal = dot(surface.normal, place.up) > 0.99 || surface.finish == WATERY ? place.up : surface.normal;

    float direct = open_share(point, place, day, surface.light.x) * sunlit_share(point, normal, day.toward);
    // Some light comes through a leaf.
    float through = surface.finish == FOLIAGE ? 0.16 * surface.light.x * surface.light.x : 0.0;
    vec3 light = day.direct * (facing(normal, day.toward) * direct + through) + indirect_light(point, normal, place, day, surface.light);
    vec3 albedo = linear_from_encoded(surface.color);
    vec3 color = surface.finish == GLOWING ? glow_of(albedo) : as_seen(albedo, light);

    vec4 haze = haze_at(screen);
#ifndef FOG
    // Far water is seen at a glance or from above, where the sky that it mirrors is close to the haze.
    Mirror mirror = mirror_at(point, normal, day.toward);
    vec3 mirrored = mix(color, haze.rgb * mix(vec3(0.3, 0.5, 0.85), vec3(1.0), min(2.2 * mirror.fresnel, 1.0)), mirror.fresnel);
    color = surface.finish == WATERY ? mirrored + day.direct * direct * mirror.glint : color;
#endif
    color = through_air(color, air_before(point, place, day.sun_height), haze, screen, surface.light.x);
    result = vec4(for_scene_target(color), 1.0);
}
