// Water, glass and ice, lit as they are drawn and blended over the lit scene.

#include "air.glsl"
#include "camera.glsl"
#include "color.glsl"
#include "gbuffer.glsl"
#include "motion.glsl"
#include "shading.glsl"
#include "water.glsl"

uniform sampler2DArray tiles;

in vec2 texel;
in vec3 shade;
in vec3 point;
flat in vec3 normal;
flat in ivec3 style;

out vec4 result;

vec3 ripple(vec3 waves, float beats) {
    return normalize(waves) * cos(wave_angle(point, waves, beats));
}

// Ripples fade with distance, before they are small enough to sparkle.
vec3 rippled(vec3 flat_normal, float calm) {
    vec3 slope = ripple(vec3(37.0, 11.0, 23.0), 61.0) + ripple(vec3(-17.0, 43.0, -29.0), 47.0)
               + ripple(vec3(131.0, -97.0, 59.0), 113.0) + ripple(vec3(-71.0, -149.0, 167.0), 139.0);
    return normalize(flat_normal + 0.035 * (1.0 - calm) * (slope - flat_normal * dot(slope, flat_normal)));
}

void main() {
    vec4 tile = texture(tiles, vec3(texel, style.x));
    float distance = length(point);
    float behind = distance * (forward_from_depth(depth_at(ivec2(gl_FragCoord.xy))) / dot(point, frame.gaze) - 1.0);
    if (behind < 0.0) discard;

    Place place = place_of(point);
    Daylight day = daylight_at(place);
    bool level = dot(normal, place.up) > 0.9;
    vec3 facing = level ? place.up : normal;
    float direct = direct_share(point, facing, place, day, shade.y);
    vec3 light = light_on(point, facing, place, day, shade.yz, direct);
    float calm = smoothstep(10.0, 110.0, distance / frame.scale);

    vec4 body = tile;
    if (style.y == WATERY) {
        float path = min(behind, 200.0 * frame.scale);
        float depth = max(place.altitude - place_of(point * (1.0 + path / distance)).altitude, 0.0);
        body = gl_FrontFacing ? water_body(depth / frame.scale, path / frame.scale) : vec4(0.3, 0.7, 0.8, 0.4);
        body.rgb += (tile.g - 0.44) * 0.35 * (1.0 - calm);
        // Foam laps wherever the surface meets a block.
        float shore = level ? 1.0 - shade.x + 0.07 * swell(point) + 0.9 * (tile.g - 0.44) : 0.0;
        body = mix(body, vec4(0.93, 0.98, 1.0, 0.85), 0.75 * smoothstep(0.36, 0.5, shore) * (1.0 - calm));
        facing = rippled(facing, calm);
    }
    vec4 sheen = water_sheen(point, facing, place, day, shade.y, direct) * (style.y == WATERY ? 1.0 : 0.5);
    float opacity = body.a + sheen.a * (1.0 - body.a);
    vec3 color = linear_from_encoded(body.rgb) * light * body.a * (1.0 - sheen.a) + sheen.rgb;
    result = vec4(for_scene_target(through_air(color / opacity, point, place, shade.y)), opacity);
}
