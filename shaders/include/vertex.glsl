// Unpacks a chunk's vertex.

layout(location = 0) in uvec2 packed_vertex;

vec3 vertex_place() {
    uint word = packed_vertex.x;
    return vec3(AT_I(word), AT_J(word), AT_LAYER(word)) / float(FINE) - vec3(1.0, 1.0, 0.0);
}

vec3 vertex_texel() {
    uint corner = CORNER(packed_vertex.y);
    return vec3((corner ^ corner >> 1) & 1u, 1u - (corner >> 1), TILE(packed_vertex.y));
}

// Sky and block, from 0 to 1.
vec2 vertex_light() {
    return vec2(SKY_LIGHT(packed_vertex.y), BLOCK_LIGHT(packed_vertex.y)) / 60.0;
}
