// The block in the player's hand, in a corner of the view.

uniform mat4 clip_from_cube;
uniform mat3 world_from_cube;
uniform int side_tiles[6];

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 corner_texel;  // z is the side
layout(location = 2) in vec3 corner_normal;

out vec3 texel;
flat out vec3 normal;

void main() {
    texel = vec3(corner_texel.xy, side_tiles[int(corner_texel.z)]);
    normal = normalize(world_from_cube * corner_normal);
    gl_Position = clip_from_cube * vec4(corner - 0.5, 1.0);
}
