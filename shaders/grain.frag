// Bakes a tile of Perlin noise that repeats: broad swirls in red and green, fibres in blue.

#include "noise.glsl"

in vec2 screen;
out vec4 result;

// Blends four shifted copies, so that opposite edges agree.
float tiled(vec2 cells, float seed) {
    vec2 share = smoothstep(0.0, 1.0, screen);
    float total = 0.0, variance = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        vec2 shift = vec2(corner & 1, corner >> 1), weights = mix(1.0 - share, share, shift);
        float weight = weights.x * weights.y;
        total += weight * fbm(vec3((screen - shift) * cells, seed), 2);
        variance += weight * weight;
    }
    return 0.5 + 0.4 * total * inversesqrt(variance);
}

void main() {
    float fibres = 0.5 * (tiled(vec2(90.0, 35.0), 7.4) + tiled(vec2(40.0, 100.0), 9.6));
    result = vec4(tiled(vec2(5.0), 1.5), tiled(vec2(5.0), 4.3), fibres, 1.0);
}
