// Places a chunk's solid and cut-out quads on the planet.

#include "camera.glsl"
#include "lattice.glsl"
#include "motion.glsl"
#include "octahedron.glsl"
#include "vertex.glsl"

out vec2 texel;
out vec3 shade;  // ambient occlusion, sky light, block light
flat out vec2 folded_normal;
flat out vec3 style;  // tile, finish, 1 under water

void main() {
    uint look = packed_vertex.y;
    Site site = site_at(vertex_place());
#ifdef CUTOUT
    site.point += displacement(MOTION(look), site.point, site.axes[2]) * frame.motion_scale;
#endif
    float shut = FINISH(look) == uint(GLOWING) ? 0.0 : 1.0 - float(OPENNESS(look)) / 3.0;
    texel = vertex_texel().xy;
    shade = vec3(1.0 - frame.occlusion * shut, vertex_light());
    folded_normal = square_from_direction(normal_of(site.axes, SIDE(look)));
    style = vec3(TILE(look), FINISH(look), SUBMERGED(packed_vertex.x));
    gl_Position = clip_from_point(site.point);
}
