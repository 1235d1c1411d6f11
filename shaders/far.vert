// Places a tile of far land.

#include "air.glsl"
#include "camera.glsl"
#include "octahedron.glsl"

// Columns: the tile's origin, and the directions of +i and +j at its middle.
uniform mat3 tile_frame;

layout(location = 0) in vec3 offset;
layout(location = 1) in uint packed_look;

out vec2 texel;
flat out vec2 folded_normal;
out float slant;
flat out float highest_code;
flat out vec4 wall;  // its colour, and how much of that shows

#ifdef FUSED
out vec3 point;
out vec3 haze;
#else
vec3 point, haze;
#endif

void main() {
    point = tile_frame[0] + offset;
    haze = haze_toward(point);
    vec3 up = normalize(frame.eye_outward + point * frame.curvature);
    uint side = FAR_SIDE(packed_look);
    vec3 across = side == 0u || side == 2u ? cross(tile_frame[2], up) : cross(up, tile_frame[1]);
    // Walls thinner than a pixel would only sparkle, so with distance they come to look like tops.
    float upright = side >= uint(WALLS) ? 0.0 : 1.0 / (1.15 + length(point) / 900.0);
    folded_normal = square_from_direction(mix(side == uint(BOTTOM) ? -up : up, side < 2u ? across : -across, upright));
    slant = 1.0 / max(-dot(normalize(point), up), 0.1);
    // A wall that rises out of the sea is dry, even where the picture along its edge has water.
    highest_code = FAR_BANK(packed_look) == 1u ? float(FAR_WATER) : 256.0;
    texel = vec2(FAR_J(packed_look), FAR_I(packed_look)) / float(FAR_CELLS);
    wall = vec4(vec3(FAR_RED(packed_look), FAR_GREEN(packed_look), FAR_BLUE(packed_look)) / 63.0, sqrt(upright));
    gl_Position = clip_from_point(point);
}
