// What the shaders that light their own surfaces share.
#include "lit.glsl"

#ifdef FRAGMENT
layout(location = 0) out vec4 result;
#endif

// The haze for a vertex, where there is no cloud in front of the land.
vec3 haze_toward(vec3 point) {
    return air_along(normalize(point)).rgb;
}

// The curve of tone_mapped to within one level, as far as the light on any block goes.
vec3 roughly_tone_mapped(vec3 color) {
    vec3 root = sqrt(min(color, 2.56));
    return root * (1.16498 + 0.17697 * root) + root * root * root * (0.22281 * root - 0.68346);
}
