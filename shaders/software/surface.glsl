// How far land and boxes hand on a surface: already lit.
#define FAR_LAND
#include "fused.glsl"

#ifdef FRAGMENT

in vec3 surface_point;
in vec3 haze;

void put_surface(vec3 color, float finish, vec2 folded_normal, vec2 light) {
    Surface surface = Surface(color, direction_from_square(folded_normal), light, min(int(finish), WATERY));
    result = packed_color(tone_mapped(lit(surface, surface_point, vec4(haze, 0.0), vec2(0.0))), finish);
}

#else

out vec3 surface_point;
out vec3 haze;

void pass_point(vec3 point) {
    surface_point = point;
    haze = haze_toward(point);
}

#endif
