// The light was worked out for each face.

#include "color.glsl"
#include "shading.glsl"

uniform sampler2DArray tiles;

in vec3 texel;
flat in vec4 light;  // then 1 if it glows
out vec4 result;

void main() {
    vec4 tile = texture(tiles, texel);
    vec3 albedo = linear_from_encoded(tile.rgb);
    result = vec4(for_scene_target(light.a > 0.5 ? 0.6 * glow_of(albedo) : as_seen(albedo, light.rgb)), tile.a);
}
