// The lighting pass, for every pixel that has a surface.

#include "camera.glsl"
#include "lit.glsl"

in vec2 screen;
out vec4 result;

void main() {
    vec3 point = ray_through(screen) * forward_from_depth(depth_at(screen));
    result = vec4(for_scene_target(lit(surface_at(screen), point, haze_at(screen), screen)), 1.0);
}
