// Blends the palettes of assets/sky.toml. `sun_height` is the sine of the sun's elevation.

#include "globe.glsl"

float sun_height_at(Place place) {
    return dot(place.up, frame.sun) + 0.4 * dip_at(place);
}

vec3 through_the_day(float sun_height, vec3 night, vec3 twilight, vec3 noon) {
    float woken = smoothstep(-0.36, 0.04, sun_height);
    return mix(mix(night, twilight, woken * woken), noon, smoothstep(0.04, 0.52, sun_height));
}

#define PALETTE(name, sun_height) through_the_day(sun_height, frame.name[0], frame.name[1], frame.name[2])

// The light that air scatters along `direction`. `thickness` is 0 overhead and 1 at the horizon.
vec3 air_color(float sun_height, vec3 direction, float thickness) {
    float sunward = 0.5 + 0.5 * dot(direction, frame.sun);
    sunward *= sunward;
    vec3 low = mix(PALETTE(horizon, sun_height), PALETTE(glow, sun_height), sunward * sunward);
    return mix(PALETTE(zenith, sun_height), low, thickness);
}

// From 0 to 1, along the band where light that has grazed the planet reddens the air. It shows from space.
float on_terminator(float sun_height) {
    float nearness = max(1.0 - abs(sun_height - 0.02) / 0.26, 0.0);
    return frame.in_space * nearness * nearness * (3.0 - 2.0 * nearness);
}

struct Daylight {
    float sun_height;
    vec3 toward;  // the sun, or the moon at night
    vec3 direct;
    vec3 ambient;
};

Daylight daylight_at(Place place) {
    float height = sun_height_at(place);
    vec3 sunlight = mix(frame.direct[1], frame.direct[2], smoothstep(0.04, 0.52, height));
    float risen = clamp(6.0 * (dot(place.up, frame.moon) - MOONRISE), 0.0, 1.0);
    // The planet shades its own night side: sunlight has gone before moonlight comes.
    vec3 direct = sunlight * smoothstep(MOONRISE, 0.06, height)
                + frame.direct[0] * (1.0 - smoothstep(MOONRISE - 0.2, MOONRISE, height)) * risen;
    return Daylight(height, height > MOONRISE ? frame.sun : frame.moon, direct, PALETTE(ambient, height));
}
