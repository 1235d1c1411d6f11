// A dark line with a pale lining, so that it shows on snow and in a cave alike.

#include "color.glsl"

in vec2 texel;
out vec4 result;

void main() {
    vec2 pixels = min(texel, 1.0 - texel) / fwidth(texel);
    float from_edge = min(pixels.x, pixels.y) / max(1.0 / (frame.pixel.y * 720.0), 1.0);
    if (from_edge > 3.0) discard;
    float dark = 1.0 - smoothstep(1.0, 2.0, from_edge), pale = 1.0 - smoothstep(2.0, 3.0, from_edge);
    result = vec4(for_scene_target(vec3(0.4)) * (1.0 - dark), 0.55 * dark + 0.16 * pale);
}
