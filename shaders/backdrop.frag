// The smooth part of the picture, at a low resolution: the air and the clouds along each ray.

#include "camera.glsl"
#include "sky_table.glsl"
#include "space.glsl"

// From cloud_march.frag.
uniform sampler2D source;
uniform sampler2D second_source;

in vec2 screen;
layout(location = 0) out vec4 backdrop;  // all of it, and how much of space shows through
layout(location = 1) out vec4 haze;  // then how far into their layer the clouds lie
layout(location = 2) out vec4 clouds;
layout(location = 3) out vec4 toned;  // ready for the screen

void main() {
    vec3 direction = normalize(ray_through(screen));
    vec4 air = air_along(direction);
    float rise = dot(direction, frame.up);
    float open = smoothstep(0.0, 0.012 * (1.0 + frame.horizon_rise), rise - frame.horizon_rise);
    float from_sun = length(direction - frame.sun) / SUN_RADIUS, halo = 1.0 / (1.0 + 0.6 * from_sun * from_sun);
    vec3 sky = air.rgb * air.a + frame.sun_color * 1.3 * halo * sqrt(halo) * open;
    // Underground, what lies past the last chunk is rock.
    float outdoors = max(frame.outdoors, smoothstep(0.0, 0.3, rise));

    haze = vec4(air.rgb, 0.0);
    clouds = vec4(0.0);
#ifdef CLOUDS
    vec2 reach = 2.0 / 3.0 / vec2(textureSize(source, 0));
    for (int tap = 0; tap < 4; tap++) {
        vec2 place = screen + reach * (2.0 * vec2(tap & 1, tap >> 1) - 1.0);
        clouds += 0.25 * textureLod(source, place, 0.0);
        haze.a += 0.25 * textureLod(second_source, place, 0.0).r;
    }
    haze.a /= max(clouds.a, 1e-3);
    clouds *= outdoors;
#endif
    float clear = 1.0 - clouds.a;
    backdrop = vec4(sky * clear + clouds.rgb, open * clear * clear * clear) * outdoors;
#ifdef STARS
    float dark = darkness_behind(backdrop.rgb);
    backdrop.rgb += night_glow(direction) * dark * dark * backdrop.a;
#endif
    toned = vec4(tone_mapped(backdrop.rgb), 1.0);
}
