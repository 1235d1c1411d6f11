// Places a chunk's solid and cut-out quads on the planet. With FUSED it lights their corners too.

#include "camera.glsl"
#include "lattice.glsl"
#include "lit.glsl"
#include "motion.glsl"
#include "vertex.glsl"

out vec2 texel;
out float occlusion;
flat out vec3 style;  // tile, finish, 1 under water
#ifdef FUSED
out vec4 light;  // as much as gets through the air, and then how dim it is
out vec3 haze;
#else
out vec2 light;
flat out vec2 folded_normal;
#endif

void main() {
    uint attributes = packed_vertex.y;
    Site site = site_at(vertex_place());
#ifdef CUTOUT
    site.point += displacement(MOTION(attributes), site.point, site.axes[2]) * frame.motion_scale;
#endif
    float shut = FINISH(attributes) == uint(GLOWING) ? 0.0 : 1.0 - float(OPENNESS(attributes)) / 3.0;
    texel = vertex_texel().xy;
    occlusion = 1.0 - frame.occlusion * shut;
    style = vec3(TILE(attributes), FINISH(attributes), SUBMERGED(packed_vertex.x));
    gl_Position = clip_from_point(site.point);

    Surface surface = Surface(vec3(0.0), normal_of(site.axes, SIDE(attributes)), vertex_light(), int(FINISH(attributes)));
#ifdef FUSED
    Place place = place_of(site.point);
    Daylight day = daylight_at(place);
    light.rgb = light_on(surface, site.point, place, day, open_share(site.point, place, day, surface.light.x));
    light = surface.finish == GLOWING ? vec4(1.0, 1.0, 1.0, 0.0) : vec4(light.rgb, dimness_in(light.rgb));
    vec2 air = air_before(site.point, place, day.sun_height);
    light.rgb *= mix(vec3(1.0), linear_from_encoded(SUBMERGED_TINT), style.z) * (1.0 - air.x);
    haze = through_air(vec3(0.0), air, vec4(haze_toward(site.point), 0.0), vec2(0.0), surface.light.x);
#else
    light = surface.light;
    folded_normal = square_from_direction(surface.normal);
#endif
}
