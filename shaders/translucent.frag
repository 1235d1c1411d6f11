// Water, glass and ice, blended over the lit scene.

#include "air.glsl"
#include "camera.glsl"
#include "color.glsl"
#include "gbuffer.glsl"
#include "motion.glsl"
#include "reflection.glsl"
#include "shading.glsl"
#include "water.glsl"
#include "water_haze.glsl"

uniform sampler2DArray tiles;

in vec3 point;
in vec4 texel;
in vec4 ripples;
in vec4 indirect;
in vec3 direct;
in vec2 air;
flat in vec4 normal;
flat in vec3 toward_light;
flat in ivec2 style;

out vec4 result;

void main() {
    vec2 screen = gl_FragCoord.xy * frame.pixel;
    vec4 tile = textureGrad(tiles, vec3(texel.x, texel.y + (texel.y < 0.0 && style.y == WATERY ? 1.0 : 0.0), style.x), dFdx(texel.xy), dFdy(texel.xy));
    // Ripples and foam fade with distance, before they are small enough to sparkle.
    float lively = 1.0 - indirect.a, sky = texel.w;
    vec4 waves = cos(ripples);

    float depth_behind = depth_at(screen);
    float beyond = max(forward_from_depth(depth_behind) * gl_FragCoord.w - 1.0, 0.0) / frame.scale;
    // Behind a wall of water there may be only air, which the depth buffer cannot tell.
    float path = min(beyond * length(point), mix(5.0, 1e4, normal.w)), depth = mix(0.5 * path, beyond * abs(dot(point, normal.xyz)), normal.w);
    // The skirt of far water is no sea bed, but it knows how deep the bed lies.
    float skirt = depth_behind < 1.0 ? far_water_depth_at(screen) : -1.0;
    depth = max(depth, skirt);
    path = max(path, skirt / max(abs(dot(normalize(point), normal.xyz)), 0.1));
    vec4 water = gl_FrontFacing ? water_body(depth, path) : water_from_below(point, normal.xyz, waves);
    water.rgb += (tile.g - 0.44) * mix(1.1, 0.4, normal.w) * lively;
    vec4 haze = haze_before(screen);
    // Foam laps wherever the surface meets a block.
    float shore = normal.w * (1.0 - texel.z + 0.04 * (waves.x + waves.z) + 0.9 * (tile.g - 0.44));
    water = mix(water, vec4(0.93, 0.98, 1.0, 0.85), 0.75 * smoothstep(0.34, 0.48, shore) * lively);

    bool wet = style.y == WATERY;
    vec4 body = wet ? water : tile;
    vec3 slope = ripple_directions() * waves * (wet ? 0.035 * lively : 0.0);
    Mirror mirror = mirror_at(point, normalize(normal.xyz + slope), toward_light);
    float fresnel = mirror.fresnel * (wet ? 1.0 : 0.5);
    vec4 sky_color = air_along(mirror.direction);
    // It comes to look like the far tiles' water before they begin.
    float afar = smoothstep(0.55, 1.0, length(point) / frame.mirror_reach);
    vec3 mirrored = mix(sky_color.rgb * sky_color.a, mirrored_from_afar(mirror, haze.rgb), afar) * sky * sky;
#ifdef REFLECTIONS
    float mirrors = wet && gl_FrontFacing ? normal.w * (1.0 - afar) : 0.0;
    vec4 reflection = reflection_along(point, reflect(normalize(point), normalize(normal.xyz + 0.3 * slope)));
    mirrored = mix(mirrored, reflection.rgb, reflection.a * mirrors);
    // Stronger than in nature, or the water's own bright colour would drown it.
    fresnel = mix(fresnel, min(1.35 * sqrt(fresnel) - 0.18, 0.8), mirrors);
#endif

    vec3 sunlight = direct * sunlit_share(point, normal.xyz, toward_light);
    vec3 light = indirect.rgb + sunlight * facing(normal.xyz, toward_light);
    vec3 color = as_seen(linear_from_encoded(body.rgb), light) * body.a * (1.0 - fresnel)
               + mirrored * fresnel + sunlight * mirror.glint;
    float opacity = body.a + fresnel * (1.0 - body.a);
    // That skirt is drawn as far water already, and would be darker under a second surface.
    float shown = wet && gl_FrontFacing && skirt > 0.0 ? 1.0 - afar : 1.0;
    result = vec4(for_scene_target(through_air(color / opacity, air, haze, screen, sky)), opacity * shown);
}
