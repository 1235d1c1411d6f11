// Lit like the cell that the eye is in.

#include "color.glsl"
#include "shading.glsl"

uniform sampler2DArray tiles;
uniform bool glows;

in vec3 texel;
flat in vec3 normal;
out vec4 result;

void main() {
    vec4 tile = texture(tiles, texel);
    Place place = place_of(vec3(0.0));
    Daylight day = daylight_at(place);
    vec3 light = ambient_light(normal, place, day, frame.eye_light.xy) * 1.3 + 0.02
               + day.direct * (0.25 + 0.5 * max(dot(normal, day.toward), 0.0)) * smoothstep(0.72, 1.0, frame.eye_light.x);
    vec3 albedo = linear_from_encoded(tile.rgb);
    result = vec4(for_scene_target(glows ? 0.6 * glow_of(albedo) : albedo * light), tile.a);
}
