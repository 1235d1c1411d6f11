// The lighting pass, where depth is 1.

#include "camera.glsl"
#include "color.glsl"
#include "space.glsl"

uniform sampler2D backdrop;

in vec2 screen;
out vec4 result;

void main() {
    vec3 direction = normalize(ray_through(screen));
    vec4 air = textureLod(backdrop, screen, 0.0);
    vec3 space = sun_disc(direction);
#ifdef STARS
    // It is the air's glare that hides the stars.
    vec4 moon = moon_disc(direction);
    float dark = 1.0 - smoothstep(0.0, 0.11, luminance(air.rgb));
    space += night_sky(direction) * (1.0 - moon.a) * dark * dark + moon.rgb * (0.2 + 0.8 * dark);
#endif
    result = vec4(for_scene_target(air.rgb + space * air.a), 1.0);
}
