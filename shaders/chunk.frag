// Writes solid and cut-out blocks to the G-buffer.

#define WRITES_GBUFFER
#include "gbuffer.glsl"
#include "water.glsl"

uniform sampler2DArray tiles;

in vec2 texel;
in vec3 shade;
flat in vec2 folded_normal;
flat in vec3 style;

void main() {
    vec4 color = texture(tiles, vec3(texel, style.x));
#ifdef CUTOUT
    if (color.a < CUTOUT_ALPHA) discard;
#endif
    write_surface(color.rgb * shade.x * mix(vec3(1.0), SUBMERGED_TINT, style.z), style.y, folded_normal, shade.yz);
}
