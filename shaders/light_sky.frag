// The lighting pass, where depth is 1.

#include "air.glsl"
#include "camera.glsl"
#include "color.glsl"
#include "daylight.glsl"
#include "gbuffer.glsl"
#include "space.glsl"

in vec2 screen;
out vec4 result;

void main() {
    if (depth_at(ivec2(gl_FragCoord.xy)) < 1.0) discard;
    vec3 direction = normalize(ray_through(screen));
    vec4 air = air_along(direction);
    vec3 color = air.rgb * air.a;
    float above_horizon = smoothstep(0.0, 0.012 * (1.0 + frame.horizon_rise), dot(direction, frame.up) - frame.horizon_rise);

    vec3 space = vec3(0.0);
#ifdef STARS
    // It is the air's glare that hides the stars.
    vec4 moon = moon_disc(direction);
    float glare = smoothstep(0.0, 0.11, luminance(color));
    space = night_sky(direction) * (1.0 - moon.a) * (1.0 - glare) * (1.0 - glare) + moon.rgb * (1.0 - 0.8 * glare);
#endif
    float low = (1.0 - smoothstep(0.0, 0.45, dot(frame.sun, frame.up) - frame.horizon_rise)) * (1.0 - frame.in_space);
    space += sun_disc(direction, mix(vec3(1.0, 0.9, 0.72), frame.direct[1].rgb * vec3(0.8, 0.5, 0.3), low));
    color += space * above_horizon;
    // Underground, what lies past the last chunk is rock.
    color *= max(frame.outdoors, smoothstep(0.0, 0.3, dot(direction, frame.up)));

    vec4 clouds = clouds_on_screen();
    result = vec4(for_scene_target(color * (1.0 - clouds.a) + clouds.rgb), 1.0);
}
