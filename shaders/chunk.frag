// Writes solid and cut-out blocks to the G-buffer.

#include "block_surface.glsl"

uniform sampler2DArray tiles;

in vec2 texel;
in float occlusion;
flat in vec3 style;

void main() {
    vec4 tile = texture(tiles, vec3(texel, style.x));
#ifdef CUTOUT
    if (tile.a < CUTOUT_ALPHA) discard;
#endif
    put_block(tile.rgb * occlusion, style.y, style.z);
}
