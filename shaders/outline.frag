// A dark line with a pale lining, so that it shows on snow and in a cave alike.

#include "camera.glsl"
#include "color.glsl"
#include "gbuffer.glsl"

in vec2 texel;
in float forward;
out vec4 result;

void main() {
    vec2 pixels = min(texel, 1.0 - texel) / fwidth(texel);
    float from_edge = min(pixels.x, pixels.y) / max(1.0 / (frame.pixel.y * 480.0), 1.0);
    if (forward > 1.01 * forward_from_depth(depth_at(ivec2(gl_FragCoord.xy))) || from_edge > 2.0) discard;
    result = from_edge < 1.2 ? vec4(0.0, 0.0, 0.0, 0.8) : vec4(for_scene_target(vec3(0.5)), 0.22);
}
