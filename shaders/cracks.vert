// A box of a block that is being dug, as a unit cube bent onto its eight corners.

#include "camera.glsl"

uniform vec3 corners[8];
uniform vec3 bounds[2];  // within its cell

layout(location = 0) in vec3 corner;
layout(location = 2) in vec3 corner_normal;

out vec2 texel;

void main() {
    vec3 place = mix(bounds[0], bounds[1], corner);
    texel = corner_normal.x != 0.0 ? place.yz : corner_normal.y != 0.0 ? place.xz : place.xy;
    // Drawn a little nearer, along the same rays, so that it wins the depth test.
    gl_Position = clip_from_point(0.99 * corners[int(dot(corner, vec3(4.0, 2.0, 1.0)))]);
}
