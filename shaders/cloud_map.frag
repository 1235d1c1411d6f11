// Bakes how tall the clouds stand, from 0 to 1. include/clouds.glsl reads it.

#include "noise.glsl"

uniform mat3 map_axes;
uniform float map_core;
uniform float map_texels;
uniform float threshold;  // in standard deviations
uniform int octave_count;
// The noise's coordinates at the map's middle, worked out in 64 bits, and cells per metre.
uniform vec4 octaves[CLOUD_OCTAVES];
uniform float amplitudes[CLOUD_OCTAVES];

const float PERLIN_DEVIATION = 0.3;

in vec2 screen;
out float height;

void main() {
    vec2 disc = 2.0 * screen - 1.0;
    float squeeze = max(1.0 - length(disc), 0.004);
    vec2 across = disc * map_core / squeeze;
    float bend = 0.5 * dot(across, across) * frame.curvature;
    float shrink = 1.0 / (1.0 + 0.5 * bend * frame.curvature);
    vec3 offset = map_axes * vec3(across, -bend) * shrink;
    float texel = 2.0 * map_core / (squeeze * squeeze * map_texels) * shrink;

    // Octaves too fine for a texel are left out, and the rest are scaled to cover as much sky.
    float total = 0.0, variance = 1e-4;
    for (int index = 0; index < octave_count; index++) {
        float amplitude = amplitudes[index] * (1.0 - smoothstep(0.2, 0.5, texel * octaves[index].w));
        total += amplitude * perlin(octaves[index].xyz + offset * octaves[index].w);
        variance += amplitude * amplitude;
    }
    height = 1.0 - exp(-0.95 * max(total * inversesqrt(variance) / PERLIN_DEVIATION - threshold, 0.0));
}
