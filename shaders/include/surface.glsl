// How the geometry pass hands on a surface: to the G-buffer, or with FUSED already lit.

#define WRITES_GBUFFER
#include "lit.glsl"

#ifdef FUSED
in vec3 point;
in vec3 haze;

void put_surface(vec3 color, float finish, vec2 folded_normal, vec2 light) {
    Surface surface = Surface(color, direction_from_square(folded_normal), light, min(int(finish), WATERY));
    write_color(tone_mapped(lit(surface, point, vec4(haze, 0.0), vec2(0.0))), finish);
}
#else
#define put_surface write_surface
#endif
