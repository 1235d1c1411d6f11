// Writes a box to the G-buffer, where it is lit like the land.

#include "surface.glsl"

uniform sampler2DArray tiles;

in vec3 texel;
flat in vec4 packed_surface;

void main() {
#ifndef SHADOW
    vec4 tile = texture(tiles, texel);
    if (tile.a < CUTOUT_ALPHA) discard;
    // Block light beyond full marks a box that shines by itself, and beyond 2 one that flashes.
    int finish = packed_surface.w > 1.5 ? GLOWING : MATTE;
    vec3 color = mix(tile.rgb, vec3(1.0, 0.27, 0.2), max(packed_surface.w - 2.0, 0.0));
    put_surface(color, float(finish), packed_surface.xy, min(packed_surface.zw, 1.0));
#endif
}
