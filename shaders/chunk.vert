// Places a chunk's quads on the planet, for the G-buffer and for water and glass.

#include "camera.glsl"
#include "lattice.glsl"
#include "motion.glsl"
#include "vertex.glsl"

out vec2 texel;
out vec3 shade;  // openness, sky light, block light
flat out vec3 normal;
flat out ivec3 style;  // tile, finish, whether it is under water
#ifdef TRANSLUCENT
out vec3 point;
#endif

void main() {
    uint look = packed_vertex.y;
    Site site = site_at(vertex_place());
    vec3 moved = site.point + displacement(MOTION(look), site.point, site.axes[2]) * frame.motion_scale;
    texel = vertex_texel().xy;
    shade = vec3(OPENNESS(look), SKY_LIGHT(look), BLOCK_LIGHT(look)) / vec3(3.0, 60.0, 60.0);
    normal = normal_of(site.axes, SIDE(look));
    style = ivec3(TILE(look), FINISH(look), SUBMERGED(packed_vertex.x));
#ifdef TRANSLUCENT
    point = moved;
#endif
    gl_Position = clip_from_point(moved);
}
