// Writes far land to the G-buffer. Its water is opaque, with the bed already blended in.

#define WRITES_GBUFFER
#include "gbuffer.glsl"
#include "water.glsl"

uniform sampler2D far_colors;

in vec2 texel;
in vec3 normal;
in float slant;
flat in vec4 wall;

void main() {
    vec4 land = textureLod(far_colors, texel, 0.0);
    float code = land.a * 255.0, depth = (code - float(FAR_WATER)) / 4.0;
    Surface surface = Surface(land.rgb, normal, vec2(1.0, code / 15.0), MATTE);
    if (depth > 0.0) {
        vec4 water = water_body(depth, depth * slant);
        vec3 bed = land.rgb * SUBMERGED_TINT;
        surface = Surface(sqrt(mix(bed * bed, water.rgb * water.rgb, water.a)), normal, vec2(1.0, 0.0), WATERY);
    }
    if (wall.a > 0.5) surface = Surface(wall.rgb, normal, surface.light, MATTE);
    write_surface(surface);
}
