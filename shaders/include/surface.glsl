// How far land and boxes hand on a surface: to the G-buffer.
#ifdef FRAGMENT

#define WRITES_GBUFFER
#include "gbuffer.glsl"
#define put_surface write_surface

#else

void pass_point(vec3 point) {}

#endif
