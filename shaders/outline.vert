// The cell that the player is aiming at, as a unit cube bent onto its eight corners.

#include "camera.glsl"

uniform vec3 corners[8];

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 corner_texel;

out vec2 texel;
out float forward;

void main() {
    texel = corner_texel.xy;
    gl_Position = clip_from_point(corners[int(dot(corner, vec3(4.0, 2.0, 1.0)))]);
    forward = gl_Position.w;
}
