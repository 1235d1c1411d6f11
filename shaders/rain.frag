// A streak of rain, which fades towards its tail, or a square flake of snow.

#include "color.glsl"

flat in vec3 color;
in vec3 shape;
out vec4 result;

void main() {
    result = vec4(for_scene_target(color), shape.z * (1.0 - 0.5 * shape.x * shape.x) * min(1.0 - shape.y, 1.0));
}
