// The haze in front of water and glass: worked out at their corners, as the land's is.
#ifdef FRAGMENT

in vec4 corner_haze;
#define haze_before(screen) corner_haze

#else

#include "fused.glsl"

out vec4 corner_haze;
#define pass_haze(point) corner_haze = vec4(haze_toward(point), 0.0)

#endif
