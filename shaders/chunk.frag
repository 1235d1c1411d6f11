// Writes solid and cut-out blocks to the G-buffer.

#define WRITES_GBUFFER
#include "gbuffer.glsl"
#include "water.glsl"

uniform sampler2DArray tiles;

in vec2 texel;
in vec3 shade;
flat in vec3 normal;
flat in ivec3 style;

void main() {
    vec4 color = texture(tiles, vec3(texel, style.x));
#ifdef CUTOUT
    if (color.a < CUTOUT_ALPHA) discard;
#endif
    float shut = style.y == GLOWING ? 0.0 : 1.0 - shade.x;
    color.rgb *= (1.0 - frame.occlusion * shut * (0.6 + 0.4 * shut)) * (style.z == 1 ? SUBMERGED_TINT : vec3(1.0));
    write_surface(Surface(color.rgb, normal, shade.yz, style.y));
}
