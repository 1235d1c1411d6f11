// Writes solid and cut-out blocks to the G-buffer.

#include "block_surface.glsl"

uniform sampler2DArray tiles;

in vec2 texel;
in float occlusion;
in vec3 green_shift;
flat in vec3 style;

void main() {
    vec4 tile = texture(tiles, vec3(texel, style.x));
#ifdef CUTOUT
    if (tile.a < CUTOUT_ALPHA) discard;
#endif
    tile.rgb += green_shift * max(tile.g - max(tile.r, tile.b), 0.0);
    put_block(tile.rgb * occlusion, style.y, style.z);
}
