// Places a chunk's solid and cut-out quads on the planet.

#include "block_surface.glsl"
#include "camera.glsl"
#include "lattice.glsl"
#include "motion.glsl"
#include "vertex.glsl"

out vec2 texel;
out float occlusion;
out vec3 green_shift;
flat out vec3 style;  // tile, finish, 1 under water

void main() {
    uint attributes = packed_vertex.y;
    Site site = site_at(vertex_place());
#ifdef CUTOUT
    site.point += displacement(attributes, site.point, site.axes[2]) * frame.motion_scale;
#endif
    float shut = FINISH(attributes) == uint(GLOWING) ? 0.0 : 1.0 - float(OPENNESS(attributes)) / 3.0;
    texel = vertex_texel().xy;
    occlusion = 1.0 - frame.occlusion * shut;
    style = vec3(TILE(attributes), FINISH(attributes), SUBMERGED(packed_vertex.x));
    float dryness = style.x < frame.drying_tiles ? site.dryness : 0.0;
    green_shift = max(dryness, 0.0) * DRY_SHIFT + max(-dryness, 0.0) * LUSH_SHIFT;
    gl_Position = clip_from_point(site.point);

    Surface surface = Surface(vec3(0.0), normal_of(site.axes, SIDE(attributes)), vertex_light(), int(FINISH(attributes)));
    pass_block(surface, site.point, style.z);
}
