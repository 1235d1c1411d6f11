// Writes solid and cut-out blocks to the G-buffer.

#define WRITES_GBUFFER
#include "lit.glsl"

uniform sampler2DArray tiles;

in vec2 texel;
in float occlusion;
flat in vec3 style;
#ifdef FUSED
in vec3 light;
in vec4 haze;
#else
in vec2 light;
flat in vec2 folded_normal;
#endif

void main() {
    vec4 tile = texture(tiles, vec3(texel, style.x));
#ifdef CUTOUT
    if (tile.a < CUTOUT_ALPHA) discard;
#endif
    vec3 color = tile.rgb * occlusion * mix(vec3(1.0), SUBMERGED_TINT, style.z);
#ifdef FUSED
    write_color(tone_mapped(under_light(color, int(style.y), light) * (1.0 - haze.a) + haze.rgb), style.y);
#else
    write_surface(color, style.y, folded_normal, light);
#endif
}
