// The haze in front of water and glass: read for each pixel.
#include "air.glsl"

#define pass_haze(point)
#define haze_before(screen) haze_at(screen)
