// Writes a box to the G-buffer, where it is lit like the land.

#include "surface.glsl"

uniform sampler2DArray tiles;

in vec3 texel;
flat in vec4 packed_surface;

void main() {
#ifndef SHADOW
    put_surface(texture(tiles, texel).rgb, float(MATTE), packed_surface.xy, packed_surface.zw);
#endif
}
