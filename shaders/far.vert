// Places a tile of far land.

#include "camera.glsl"
#include "octahedron.glsl"
#include "placement.glsl"
#include "surface.glsl"

// A tile's placement has these columns. Its middle at sea level, from frame.anchor, with its picture's
// side in w. The face's two axes over the distance to that middle on the cube, each with the middle's
// place from -1 to 1 in w. Up, with a cell's width in w. In a flat world that width is in metres.

layout(location = 0) in uvec2 packed_vertex;

out vec2 texel;
flat out ivec3 picture;  // its corner in the atlas, and its last texel
flat out vec2 folded_normal;
out float slant;
flat out float highest_code;
flat out vec4 wall;  // its colour, and how much of that shows

// How up differs from that at the middle, so many cells from it. This is the lattice's warp, arranged
// never to subtract two near numbers, so that 32 bits serve on the largest planet.
vec3 turn_of_up(mat4 placement, vec2 cells) {
    vec2 middle = vec2(placement[1].w, placement[2].w), moved = cells * placement[3].w, a = middle + moved;
    vec2 root = sqrt(1.0 + WARP * (1.0 - a * a)), middle_root = sqrt(1.0 + WARP * (1.0 - middle * middle));
    vec2 warped = moved / root * (1.0 + WARP * middle * (a + middle) / (middle_root * (root + middle_root)));
    vec3 aside = warped.x * placement[1].xyz + warped.y * placement[2].xyz, up = placement[3].xyz;
    float excess = dot(2.0 * up + aside, aside), stretch = sqrt(1.0 + excess);
    return (aside - up * (excess / (1.0 + stretch))) / stretch;
}

void main() {
    uint attributes = packed_vertex.x, place = packed_vertex.y, side = FAR_SIDE(attributes);
    uint slot = mesh_slot();
    mat4 placement = placement_in(slot);
    bool faces_j = (side & 1u) == 1u;
    float flare = FAR_FLARE * (float(FAR_ALONG(place)) - 1.0);
    vec2 cell = vec2(FAR_I(attributes), FAR_J(attributes));
    vec2 cells = cell - 0.5 * float(FAR_CELLS) + (faces_j ? vec2(flare, 0.0) : vec2(0.0, flare));
    bool is_round = frame.size > 0.0;
    vec3 turn = is_round ? turn_of_up(placement, cells) : vec3(0.0);
    vec3 aside = is_round ? turn * frame.radius : vec3(cells * placement[3].w, 0.0);
    vec3 up = placement[3].xyz + turn;
    float altitude = FAR_GRAIN * float(int(FAR_ALTITUDE(place)) - FAR_SEA);
    vec3 point = (placement[0].xyz + frame.anchor) + (aside + up * altitude);
    pass_point(point);
    vec3 across = normalize(faces_j ? cross(up, placement[1].xyz) : cross(placement[2].xyz, up));
    // Walls thinner than a pixel would only sparkle, so with distance they come to look like tops.
    float upright = side >= uint(WALLS) ? 0.0 : 1.0 / (1.15 + length(point) / 900.0);
    folded_normal = square_from_direction(mix(side == uint(BOTTOM) ? -up : up, side < 2u ? across : -across, upright));
    slant = 1.0 / max(-dot(normalize(point), up), 0.1);
    // A wall that rises out of the sea is dry, even where the picture along its edge has water.
    highest_code = FAR_BANK(attributes) == 1u ? float(FAR_WATER) : 256.0;
    texel = cell.yx * (placement[0].w / float(FAR_CELLS));
    picture = ivec3(ivec2(slot % uint(ATLAS_COLUMNS), slot / uint(ATLAS_COLUMNS)) * ATLAS_CELL, placement[0].w - 1.0);
    wall = vec4(vec3(FAR_RED(attributes), FAR_GREEN(attributes), FAR_BLUE(attributes)) / 63.0, sqrt(upright));
    gl_Position = clip_from_point(point);
}
