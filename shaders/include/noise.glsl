// Hashes and Perlin noise. The noise repeats every NOISE_PERIOD cells.

uint scrambled(uint value) {
    value = (value ^ value >> 16) * 0x45D9F3B5u;
    value = (value ^ value >> 15) * 0x2C9277B5u;
    return value ^ value >> 16;
}

// Three numbers from 0 to 1.
vec3 random_in(ivec3 cell) {
    uvec3 wrapped = uvec3(cell & (NOISE_PERIOD - 1));
    uint bits = scrambled(wrapped.x | wrapped.y << 10 | wrapped.z << 20 | 1u << 31);
    return vec3(ivec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u)) / 1023.0;
}

float slope_at(ivec3 cell, vec3 within, ivec3 corner) {
    return dot(random_in(cell + corner) - 0.5, within - vec3(corner));
}

// Mostly within -1..1.
float perlin(vec3 point) {
    ivec3 cell = ivec3(floor(point));
    vec3 within = fract(point);
    vec3 fade = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    vec2 layers;
    for (int z = 0; z < 2; z++) {
        float near = mix(slope_at(cell, within, ivec3(0, 0, z)), slope_at(cell, within, ivec3(1, 0, z)), fade.x);
        float far = mix(slope_at(cell, within, ivec3(0, 1, z)), slope_at(cell, within, ivec3(1, 1, z)), fade.x);
        layers[z] = mix(near, far, fade.y);
    }
    return 3.2 * mix(layers.x, layers.y, fade.z);
}

float fbm(vec3 point, int octaves) {
    float total = 0.0, amplitude = 1.0;
    for (int octave = 0; octave < octaves; octave++) {
        total += amplitude * perlin(point);
        point = 2.03 * point.yzx + 17.3;
        amplitude *= 0.55;
    }
    return total;
}
