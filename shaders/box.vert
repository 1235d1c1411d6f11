// One box of an animal, a particle or the text of a sign: for the G-buffer, or with SHADOW for the sun's view.

#include "camera.glsl"
#include "octahedron.glsl"
#include "surface.glsl"

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 corner_texel;  // z is the side
layout(location = 2) in vec3 corner_normal;
layout(location = 3) in vec3 middle;
layout(location = 4) in mat3 axes;
layout(location = 7) in vec3 box_tiles;  // for its flanks, its front, and its other sides
layout(location = 8) in vec3 window;
layout(location = 9) in vec2 box_light;

out vec3 texel;
flat out vec4 packed_surface;  // the folded normal, then the light


void main() {
    vec3 point = middle + axes * (corner - 0.5);
    pass_point(point);
    // On both flanks, the right of the tile is ahead.
    vec2 within = vec2(corner_normal.x < 0.0 ? 1.0 - corner_texel.x : corner_texel.x, corner_texel.y);
    texel = vec3(window.xy + window.z * within, box_tiles[corner_normal.x != 0.0 ? 0 : corner_normal.y > 0.0 ? 1 : 2]);
    packed_surface = vec4(square_from_direction(axes * corner_normal), box_light);
#ifdef SHADOW
    vec3 place = frame.new_shadow * vec4(point, 1.0);
    gl_Position = vec4((place.xy - frame.new_shadow[3].xy) * MOVING_SHADOW_ZOOM, place.z, 1.0);
#else
    gl_Position = clip_from_point(point);
#endif
}
