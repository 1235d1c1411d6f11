// What is in the player's hand, in a corner of the view, lit like the cell that the eye is in.

#include "shading.glsl"

uniform mat4 clip_from_cube;
uniform mat3 world_from_cube;
uniform bool glows;
uniform vec3 cave_glow;

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 corner_texel;  // z is the tile
layout(location = 2) in vec3 corner_normal;

out vec3 texel;
flat out vec4 light;

void main() {
    texel = corner_texel;
    vec3 normal = normalize(world_from_cube * corner_normal);
    Place place = place_of(vec3(0.0));
    Daylight day = daylight_at(place);
    vec3 direct = day.direct * (0.25 + 0.5 * facing(normal, day.toward)) * open_share(vec3(0.0), place, day, frame.eye_light.x);
    vec3 indirect = 1.3 * indirect_light(vec3(0.0), normal, place, day, frame.eye_light) + 0.02;
    indirect += cave_glow * (0.55 + 0.2 * dot(normal, place.up)) * (1.0 - frame.eye_light.x);
    // In space it must not matter which body is underfoot.
    vec3 in_space = vec3(0.3, 0.32, 0.38) + 0.7 * facing(normal, frame.sun);
    light = vec4(mix(direct + indirect, in_space, frame.in_space), glows);
    gl_Position = clip_from_cube * vec4(corner - 0.5, 1.0);
}
