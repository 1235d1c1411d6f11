// A box of the block that the player is aiming at, as a unit cube bent onto its eight corners.

#include "camera.glsl"

uniform vec3 corners[8];

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 corner_texel;

out vec2 texel;

void main() {
    texel = corner_texel.xy;
    // Drawn a little nearer, along the same rays, so that it wins the depth test.
    gl_Position = clip_from_point(0.99 * corners[int(dot(corner, vec3(4.0, 2.0, 1.0)))]);
}
