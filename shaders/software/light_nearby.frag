// The lighting pass, for parts of the screen that hold only close land.
#include "camera.glsl"
#include "lit.glsl"

in vec2 screen;
out vec4 result;

void main() {
    vec3 point = ray_through(screen) * forward_from_depth(depth_at(screen));
    // So little haze shows that it need not be smooth.
    vec4 haze = texelFetch(haze_view, ivec2(screen * vec2(textureSize(haze_view, 0))), 0);
    result = vec4(for_scene_target(lit(surface_at(screen), point, haze, screen)), 1.0);
}
