// How a chunk's quad hands on its surface: to the G-buffer.
#ifdef FRAGMENT
#define WRITES_GBUFFER
#endif
#include "gbuffer.glsl"
#include "water.glsl"

#ifdef FRAGMENT

in vec2 light;
flat in vec2 folded_normal;

void put_block(vec3 color, float finish, float submerged) {
    write_surface(color * mix(vec3(1.0), SUBMERGED_TINT, submerged), finish, folded_normal, light);
}

#else

out vec2 light;
flat out vec2 folded_normal;

void pass_block(Surface surface, vec3 point, float submerged) {
    light = surface.light;
    folded_normal = square_from_direction(surface.normal);
}

#endif
