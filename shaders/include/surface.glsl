// How the geometry pass hands on a surface: to the G-buffer, or with FUSED already lit.

#define WRITES_GBUFFER
#include "lit.glsl"

#ifdef FUSED
in vec3 point;
in vec3 haze;

void put_surface(vec3 color, float finish, vec2 folded_normal, vec2 light) {
    Surface surface = Surface(color, direction_from_square(folded_normal), light, int(finish));
    // The skirt of far water lies under the near water, which will add the reflection.
    Place place = place_of(point);
    if (surface.finish == WATERY && place.altitude < -0.5 && dot(surface.normal, place.up) < 0.8) {
        surface = Surface(color, place.up, light, MATTE);
    }
    write_color(tone_mapped(lit(surface, point, vec4(haze, 0.0), vec2(0.0))), finish);
}
#else
#define put_surface write_surface
#endif
