// The lighting pass, where depth is 1. DISCS is for the parts that hold the sun or the moon.
// IMPOSTOR leaves space out, and says in alpha how much of it is hidden.

#include "camera.glsl"
#include "space.glsl"

uniform sampler2D backdrop;
uniform sampler2D toned_backdrop;

in vec2 screen;
out vec4 result;

void main() {
#ifdef IMPOSTOR
    vec4 air = textureLod(backdrop, screen, 0.0);
    result = vec4(air.rgb, 1.0 - air.a * darkness_behind(air.rgb));
#elif defined(HDR) || defined(STARS) || defined(DISCS)
    vec3 direction = normalize(ray_through(screen)), space = vec3(0.0);
    vec4 air = textureLod(backdrop, screen, 0.0);
#ifdef STARS
    // Less the night's own glow, which hides nothing.
    float dark = darkness_behind(air.rgb - 0.012);
    space = starlight(direction) * dark * dark;
#ifdef DISCS
    vec4 moon = moon_disc(direction);
    space = space * (1.0 - moon.a) + moon.rgb * (0.2 + 0.8 * dark);
#endif
#endif
#ifdef DISCS
    space += sun_disc(direction);
#endif
    result = vec4(for_scene_target(air.rgb + space * air.a), 1.0);
#else
    result = textureLod(toned_backdrop, screen, 0.0);
#endif
}
