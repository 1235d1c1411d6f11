// Writes far land to the G-buffer. Its water is opaque, with the bed already blended in.

#include "surface.glsl"
#include "water.glsl"

uniform sampler2D far_pictures;

in vec2 texel;
flat in ivec3 picture;
flat in vec2 folded_normal;
in float slant;
flat in float highest_code;
flat in vec4 wall;

void main() {
    vec4 land = texelFetch(far_pictures, picture.xy + clamp(ivec2(texel), 0, picture.z), 0);
    float code = land.a * 255.0 < highest_code ? land.a * 255.0 : 0.0, depth = (code - float(FAR_WATER)) / 4.0;
    vec4 water = water_body(depth, depth * slant);
    vec3 bed = land.rgb * SUBMERGED_TINT, sea = sqrt(mix(bed * bed, water.rgb * water.rgb, water.a));
    bool wet = depth > 0.0;
    vec3 color = wet ? sea : mix(land.rgb, wall.rgb, wall.a);
    put_surface(color, wet ? code : float(MATTE), folded_normal, vec2(1.0, wet ? 0.0 : code / 15.0));
}
