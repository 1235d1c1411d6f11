// The cloud layer: a map of how tall the clouds stand, between two spheres.

#include "globe.glsl"

uniform sampler2D cloud_map;

// The map is a stereographic view of the whole layer, squeezed into a disc that is finest at its
// middle, near the eye. This gives a height from -1 to 1, which is negative in clear sky so that
// edges fall between texels; two grains from -1 to 1, which are there even in clear sky; and the share
// of the clouds' detail that is too fine for a texel.
vec4 clouds_over(vec3 point) {
    vec3 outward = frame.eye_outward + point * frame.curvature;
    vec2 across = frame.cloud_offset.xy + vec2(dot(point, frame.cloud_right), dot(point, frame.cloud_ahead));
    across *= 2.0 / max(length(outward) + dot(outward, frame.cloud_up), 1e-3);
    vec4 field = textureLod(cloud_map, 0.5 + 0.5 * across / (length(across) + frame.cloud_offset.z), 0.0);
    return vec4(2.0 * field.xyz - 1.0, field.w);
}

float cloud_height_over(vec3 point) {
    return clouds_over(point).x;
}

// The first stretch of a ray that lies in the layer. It is empty, or reversed, if there is none.
vec2 cloud_stretch(vec3 direction) {
    vec2 top = crossings(direction, frame.cloud_top), base = crossings(direction, frame.cloud_base);
    if (frame.altitude < frame.cloud_base) return vec2(base.y, top.y);
    return vec2(max(top.x, 0.0), base.x > 0.0 ? base.x : top.y);
}

// The share of direct light that comes through to a point.
float cloud_shade(vec3 point, Place place, vec3 toward) {
    float below = frame.cloud_base - place.altitude;
    float height = cloud_height_over(point + toward * max(below, 0.0) / max(dot(toward, place.up), 0.35));
    return 1.0 - 0.62 * smoothstep(0.02, 0.28, height) * smoothstep(-8.0, 0.0, below);
}
