// Writes solid and cut-out blocks to the G-buffer.

#define WRITES_GBUFFER
#include "lit.glsl"

uniform sampler2DArray tiles;

in vec2 texel;
in float occlusion;
flat in vec3 style;
#ifdef FUSED
in vec4 light;
in vec3 haze;
#else
in vec2 light;
flat in vec2 folded_normal;
#endif

void main() {
    vec4 tile = texture(tiles, vec3(texel, style.x));
#ifdef CUTOUT
    if (tile.a < CUTOUT_ALPHA) discard;
#endif
#ifdef FUSED
    vec3 albedo = linear_from_encoded(tile.rgb * occlusion);
    float gain = style.y == float(GLOWING) ? glow_gain(albedo) : 1.0;
    write_color(roughly_tone_mapped(greyed(albedo, light.a) * light.rgb * gain + haze), style.y);
#else
    write_surface(tile.rgb * occlusion * mix(vec3(1.0), SUBMERGED_TINT, style.z), style.y, folded_normal, light);
#endif
}
