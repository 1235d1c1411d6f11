// The weather's fronts, which fill the gaps between the clouds.

#include "globe.glsl"

uniform sampler3D front_cube;

// 0 where it is fair, 1 where the sky is full, and more in a storm.
float front_over(vec3 point, Place place) {
    vec3 in_cube = frame.front_origin + frame.front_axes * (point - place.up * place.altitude);
    return max((textureLod(front_cube, in_cube.zyx, 0.0).r - frame.clouding.x) / (frame.clouding.y - frame.clouding.x), 0.0);
}

// The clouds' height under a front, from their own height and grain.
float filled_in(vec2 field, float filling) {
    return mix(field.x, 0.62 + 0.12 * field.x + 0.6 * field.y, filling);
}
