// Unpacks a chunk's vertex.

layout(location = 0) in uvec2 packed_vertex;

vec3 vertex_place() {
    uint word = packed_vertex.x;
    return vec3(AT_I(word), AT_J(word), AT_LAYER(word)) / float(FINE) - vec3(1.0, 1.0, 0.0);
}

// Inside its cell, a corner shows the texel that it lies over. On the rim, CORNER says which.
vec3 vertex_texel() {
    uint word = packed_vertex.x, side = SIDE(packed_vertex.y), corner = CORNER(packed_vertex.y);
    uint across = side == 0u || side == 2u ? AT_J(word) : AT_I(word);
    if (side == 1u || side == 2u || side == uint(BOTTOM)) across = uint(FINE) * 32u - across;
    uvec2 inset = uvec2(across, side < uint(WALLS) ? AT_LAYER(word) : AT_J(word)) & uint(side == uint(SPRITE_SIDE) ? 0 : FINE - 1);
    vec2 whole = vec2((corner ^ corner >> 1) & 1u, corner >> 1);
    vec2 texel = mix(whole, vec2(inset) / float(FINE), notEqual(inset, uvec2(0u)));
    return vec3(texel.x, 1.0 - texel.y, TILE(packed_vertex.y));
}

// Sky and block, from 0 to 1.
vec2 vertex_light() {
    return vec2(SKY_LIGHT(packed_vertex.y), BLOCK_LIGHT(packed_vertex.y)) / 60.0;
}
