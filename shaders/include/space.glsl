// What lies beyond the air: stars, the nebula, the sun and the moon.

#include "color.glsl"
#include "noise.glsl"
#include "octahedron.glsl"

uniform sampler2D nebula_map;

// 3D Worley noise on a sphere `cells` in radius. Feature points keep clear of their cell's walls,
// so the nearest one is always in the cell itself.
vec3 stars(vec3 direction, float cells, float brightness) {
    vec3 cell = floor(direction * cells), random = random_in(ivec3(cell));
    vec3 star = cell + 0.3 + 0.4 * random;
    float nearness = inversesqrt(dot(star, star)), luck = fract(dot(random, vec3(91.7, 57.3, 33.1)));
    // Never smaller than a pixel, or it would flicker as the view turns.
    float size = max(frame.pixel_angle * 0.62, 0.0004 + 0.0009 * luck * luck * luck);
    vec3 miss = direction - star * nearness;
    float shine = max(1.0 - 0.4 * dot(miss, miss) / (size * size), 0.0) * step(abs(1.0 - cells * nearness), 0.17 * nearness);
    vec3 tint = mix(vec3(1.0, 0.78, 0.6), vec3(0.65, 0.8, 1.0), random.y);
    return tint * shine * shine * brightness * (0.04 + luck * luck * luck * luck);
}

vec3 nebula(vec3 direction) {
    vec2 field = textureLod(nebula_map, square_from_direction(frame.nebula_turn * direction), 0.0).rg;
    vec3 purple = mix(vec3(0.022, 0.012, 0.075), vec3(0.085, 0.016, 0.09), field.g);
    return purple * field.r * field.r;
}

// The part of the night sky that is smooth enough for the backdrop.
vec3 night_glow(vec3 direction) {
    float from_moon = length(direction - frame.moon) / MOON_RADIUS;
    return nebula(direction * frame.heavens) * frame.nebula_glow
         + vec3(0.06, 0.08, 0.14) * frame.moon_glow / (1.0 + 0.5 * from_moon * from_moon);
}

// It is the air's glare that hides the stars.
float darkness_behind(vec3 air) {
    return 1.0 - smoothstep(0.0, 0.11, luminance(air));
}

vec3 starlight(vec3 direction) {
    vec3 fixed_direction = direction * frame.heavens;
    return stars(fixed_direction, 19.0, 3.2) + stars(fixed_direction, 43.0, 0.7);
}

vec3 sun_disc(vec3 direction) {
    float inside = (SUN_RADIUS - length(direction - frame.sun)) / frame.pixel_angle;
    return frame.sun_color * 9.0 * clamp(0.5 * inside, 0.0, 1.0);
}

// A flat world's, premultiplied. Its face is drawn in pixels, like the tiles.
vec4 moon_disc(vec3 direction) {
    vec3 place = direction * frame.heavens / MOON_RADIUS;
    vec2 texel = (floor(place.yz * 8.0) + 0.5) / 8.0;
    float inside = step(length(texel), 1.0) * step(place.x, 0.0) * frame.painted_moon;
    float seas = min(length(texel - vec2(0.3, 0.35)) / 0.36, length(texel + vec2(0.42, 0.05)) / 0.24);
    seas = min(seas, length(texel - vec2(0.1, -0.52)) / 0.2);
    vec3 face = vec3(0.95, 1.0, 1.1) * (seas < 1.0 ? 0.55 : 1.15) * (1.0 - 0.35 * dot(texel, texel));
    return vec4(face, 1.0) * inside;
}
