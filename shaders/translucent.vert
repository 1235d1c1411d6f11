// Places water, glass and ice, and works out the light that is the same across a block.

#include "air.glsl"
#include "camera.glsl"
#include "lattice.glsl"
#include "motion.glsl"
#include "shading.glsl"
#include "vertex.glsl"
#include "water_haze.glsl"

out vec3 point;
out vec4 texel;  // then openness and sky light
out vec4 ripples;
out vec4 indirect;  // then how calm the water looks from here
out vec3 direct;
out vec2 air;
flat out vec4 normal;  // then 1 if it is level
flat out vec3 toward_light;
flat out ivec2 style;  // tile, finish

void main() {
    uint attributes = packed_vertex.y;
    Site site = site_at(vertex_place());
    point = site.point + displacement(attributes, site.point, site.axes[2]) * frame.motion_scale;
    vec2 light = vertex_light();
    texel = vec4(vertex_texel().xy, float(OPENNESS(attributes)) / 3.0, light.x);
    // Falling water runs down its tile.
    if (FINISH(attributes) == uint(WATERY) && SIDE(attributes) < uint(WALLS)) texel.y -= fract(1.5 * frame.seconds);
    ripples = ripple_angles(site.point);
    normal = vec4(normal_of(site.axes, SIDE(attributes)), SIDE(attributes) == uint(TOP));
    style = ivec2(TILE(attributes), FINISH(attributes));

    Place place = place_of(point);
    Daylight day = daylight_at(place);
    indirect.rgb = indirect_light(point, normal.xyz, place, day, light);
    indirect.a = smoothstep(10.0, 110.0, length(point) / frame.scale);
    direct = day.direct * open_share(point, place, day, light.x);
    toward_light = day.toward;
    air = air_before(point, place, day.sun_height);
    pass_haze(point);
    gl_Position = clip_from_point(point);
}
