// A chunk's quads as the sun sees them.

#include "lattice.glsl"
#include "vertex.glsl"

uniform mat4 map_from_point;

out vec3 texel;

void main() {
    texel = vertex_texel();
    gl_Position = map_from_point * vec4(site_at(vertex_place()).point, 1.0);
    // What lies between the map and the sun still casts a shadow.
    gl_Position.z = max(gl_Position.z, -1.0);
}
