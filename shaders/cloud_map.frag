// Bakes the clouds' map. include/clouds.glsl reads it, and says what it holds.

#include "noise.glsl"

uniform mat3 map_axes;
uniform float map_core;
uniform float map_texels;
uniform float threshold;  // in standard deviations
uniform float puff_deviation;
uniform int octave_count;
// The noise's coordinates at the map's middle, worked out in 64 bits, and cells per metre.
// The longest come first.
uniform vec4 octaves[CLOUD_OCTAVES];
// An amplitude in x for an octave that makes regions, y for banks and z for puffs. All their squares
// add up to 1. In w, 1 if it follows the cyclones.
uniform vec4 weights[CLOUD_OCTAVES];
uniform int cyclone_count;
uniform vec4 cyclones[CYCLONES];  // an axis, and the radians that the air is wound about it

const float PERLIN_DEVIATION = 0.3;
const float CYCLONE_RADIUS = 0.36;

in vec2 screen;
out vec4 field;

// Where the air over a direction has come from, and the cloud that the cyclones' arms add there.
vec4 unwound(vec3 up) {
    float arms = 0.0;
    for (int index = 0; index < cyclone_count; index++) {
        vec3 axis = cyclones[index].xyz;
        float distance = sqrt(dot(up - axis, up - axis) + 0.0004) / CYCLONE_RADIUS;
        float angle = cyclones[index].w * exp(-1.8 * distance);
        up = mix(axis * dot(axis, up), up, cos(angle)) + cross(axis, up) * sin(angle);
        // Before it is wound, an arm is a straight band through the middle.
        float aside = cross(axis, up).z * inversesqrt(1.0 - axis.z * axis.z) / (distance * CYCLONE_RADIUS);
        arms += (1.7 - 3.4 * aside * aside) * exp(-1.1 * distance * distance);
    }
    return vec4(up, arms);
}

// Stays under `most`, and above a floor that leaves the clearest sky a few puffs.
float limited(float excess, float most) {
    return excess / (1.0 + max(excess / most, -0.08 * excess));
}

void main() {
    vec2 disc = 2.0 * screen - 1.0;
    float squeeze = max(1.0 - length(disc), 0.004);
    vec2 across = disc * map_core / squeeze;
    float bend = 0.5 * dot(across, across) * frame.curvature;
    float shrink = 1.0 / (1.0 + 0.5 * bend * frame.curvature);
    vec3 offset = map_axes * vec3(across, -bend) * shrink;
    float texel = 2.0 * map_core / (squeeze * squeeze * map_texels) * shrink;
    vec3 up = map_axes[2] + offset * frame.curvature;
    vec4 source = unwound(up);
    vec3 swirl = (source.xyz - up) * frame.radius;

    // Octaves too fine for a texel are left out.
    vec3 sums = vec3(0.0);
    vec2 grain = vec2(0.0);
    float missing = 1.0, grain_variance = 1e-6;
    for (int index = 0; index < octave_count && texel * octaves[index].w < 0.5; index++) {
        float kept = 1.0 - smoothstep(0.2, 0.5, texel * octaves[index].w);
        float wave = perlin(octaves[index].xyz + (offset + swirl * weights[index].w) * octaves[index].w);
        float amplitude = kept * dot(weights[index].xyz, vec3(1.0));
        sums += kept * weights[index].xyz * wave;
        missing -= amplitude * amplitude;
        // Each octave weakens those before it, so the grain is of the finest few at any distance.
        float fading = 1.0 - 0.45 * kept;
        // With every other sign turned, the same octaves make a second grain that is unlike the first.
        grain = grain * fading + amplitude * wave * vec2(1.0, (index & 1) == 0 ? 1.0 : -1.0);
        grain_variance = grain_variance * fading * fading + amplitude * amplitude;
    }
    // The rest grow to stand for some of them, or the far sky would be bare.
    sums *= inversesqrt(1.0 - 0.6 * missing) / (PERLIN_DEVIATION * puff_deviation);
    // Close by, even the cloudiest region has gaps, unless the recipe wants few. From afar it is white.
    float room = 4.0 * missing + 3.0 * max(-threshold, 0.0);
    float excess = limited(sums.x + (source.w - threshold) / puff_deviation, 0.7 + room);
    excess = limited(excess + sums.y, 0.5 + room) + sums.z;
    float height = sign(excess) * (1.0 - exp(-0.75 * abs(excess)));
    field = vec4(0.5 + 0.5 * vec3(height, grain * inversesqrt(grain_variance)), sqrt(max(missing, 0.0)));
}
