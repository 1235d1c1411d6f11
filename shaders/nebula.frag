// Bakes the nebula: how dense it is, and where it is violet or rose.

#include "noise.glsl"
#include "octahedron.glsl"

in vec2 screen;
out vec2 field;

void main() {
    vec3 direction = direction_from_square(screen);
    vec3 swirl = vec3(perlin(2.0 * direction + 7.0), perlin(2.0 * direction + 31.0), 0.0);
    float wisps = fbm(2.4 * direction + 0.35 * swirl, 6);
    float mask = smoothstep(-0.45, 0.6, perlin(1.15 * direction + 53.0) + 0.25 * wisps);
    field = vec2(mask * smoothstep(-1.1, 1.3, wisps), smoothstep(-0.5, 0.7, swirl.x + 0.4 * wisps));
}
