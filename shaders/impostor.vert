// The square that holds the other body's picture, at that body's true distance.

#include "camera.glsl"

uniform mat3 square;  // from its middle to its right and top edges, and that middle

out vec2 picture;
out vec3 point;
out vec4 clip;

void main() {
    picture = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    point = square * vec3(2.0 * picture - 1.0, 1.0);
    gl_Position = clip = clip_from_point(point);
}
