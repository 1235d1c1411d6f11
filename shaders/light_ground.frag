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
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = depth_at(pixel);
    if (depth == 1.0) discard;
    Surface surface = surface_at(pixel);
    vec3 point = ray_through(screen) * forward_from_depth(depth);
    Place place = place_of(point);
    Daylight day = daylight_at(place);
    // Eight bits would show as bands on level ground, whose true normal is known.
    vec3 normal = dot(surface.normal, place.up) > 0.99 ? place.up : surface.normal;

    vec3 albedo = linear_from_encoded(surface.color);
    float direct = direct_share(point, normal, place, day, surface.light.x);
    vec3 light = light_on(point, normal, place, day, surface.light, direct);
    // Some light comes through a leaf.
    if (surface.finish == FOLIAGE) light += day.direct * 0.14 * surface.light.x * surface.light.x;
    vec3 color = surface.finish == GLOWING ? glow_of(albedo) : albedo * light;
    if (surface.finish == WATERY) {
        vec4 sheen = water_sheen(point, normal, place, day, 1.0, direct);
        color = color * (1.0 - sheen.a) + sheen.rgb;
    }
    result = vec4(for_scene_target(through_air(color, point, place, surface.light.x)), 1.0);
}
