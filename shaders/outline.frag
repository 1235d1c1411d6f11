// A dark line with a pale lining, so that it shows on snow and in a cave alike.

#include "color.glsl"

in vec2 texel;
out vec4 result;

void main() {
    vec2 pixels = min(texel, 1.0 - texel) / fwidth(texel);
    float from_edge = min(pixels.x, pixels.y) / max(1.0 / (frame.pixel.y * 600.0), 1.0);
    if (from_edge > 2.0) discard;
    result = from_edge < 1.2 ? vec4(0.0, 0.0, 0.0, 0.7) : vec4(for_scene_target(vec3(0.5)), 0.22);
}
