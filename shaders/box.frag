// Writes a box to the G-buffer, where it is lit like the land.

#include "surface.glsl"

uniform sampler2DArray tiles;

in vec3 texel;
flat in vec4 packed_surface;

void main() {
#ifndef SHADOW
    vec4 tile = texture(tiles, texel);
    if (tile.a < CUTOUT_ALPHA) discard;
    put_surface(tile.rgb, float(MATTE), packed_surface.xy, packed_surface.zw);
#endif
}
