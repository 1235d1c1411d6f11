// A line with soft edges.

#include "color.glsl"

uniform vec4 color;

in float across;
out vec4 result;

void main() {
    result = vec4(for_scene_target(color.rgb), color.a * (1.0 - smoothstep(0.4, 1.0, abs(across))));
}
