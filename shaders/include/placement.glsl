// Finds the mesh that a vertex belongs to, and where that lies. render/gl/arena.py says why.

uniform usampler2D page_slots;
uniform sampler2D placements;

ivec2 in_table(uint index) {
    return ivec2(index % uint(TABLE_WIDTH), index / uint(TABLE_WIDTH));
}

uint mesh_slot() {
    return texelFetch(page_slots, in_table(uint(gl_VertexID) / uint(4 * PAGE_QUADS)), 0).r;
}

mat4 placement_in(uint slot) {
    ivec2 first = in_table(4u * slot);
    return mat4(
        texelFetch(placements, first, 0), texelFetch(placements, first + ivec2(1, 0), 0),
        texelFetch(placements, first + ivec2(2, 0), 0), texelFetch(placements, first + ivec2(3, 0), 0));
}
