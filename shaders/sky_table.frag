// Fills the sky's table by marching each ray through the air and summing what it scatters.

#include "daylight.glsl"
#include "sky_table.glsl"

const int STEPS = 16;

in vec2 screen;
out vec4 air;

void main() {
    vec3 direction = direction_from_table(screen);
    vec2 stretch = max(crossings(direction, AIR_TOP * frame.air_height), 0.0);
    float ground = crossings(direction, min(frame.altitude - 0.5, 0.0)).x;
    bool lands = screen.y < 0.5 && ground > 0.0;
    float stride = ((lands ? ground : stretch.y) - stretch.x) / float(STEPS);

    float eye_sun = sun_height_at(place_of(vec3(0.0)));
    float depth = 0.0, weights = 1e-9, sun_height = 0.0;
    for (int index = 0; index < STEPS; index++) {
        Place place = place_of(direction * (stretch.x + stride * (float(index) + 0.5)));
        float density = max(exp(-max(place.altitude, 0.0) / frame.air_height) - exp(-AIR_TOP), 0.0);
        float scattered = frame.air_depth * density * stride / frame.air_height;
        float weight = exp(-depth) * (1.0 - exp(-scattered));
        sun_height += weight * sun_height_at(place);
        weights += weight;
        depth += scattered;
    }
    // On a small planet one ray spans hours of the day. From the ground that would turn a sunset
    // inside out, so there the hour at the eye prevails.
    sun_height = mix(eye_sun, sun_height / weights, mix(0.12, 1.0, frame.in_space));

    // Thick air has scattered its blue more than once, which pales it.
    float airmass = depth / frame.air_depth * frame.grazing_share;
    float from_space = lands ? airmass : airmass * airmass * 0.3;
    float above = max(dot(direction, frame.up) - frame.horizon_rise, 0.0) / (1.0 - frame.horizon_rise);
    float thickness = mix(exp(-4.6 * above), min(0.15 + 0.7 * from_space, 1.0), frame.in_space);
    float opacity = screen.y < 0.5 ? 1.0 : 1.0 - exp(-depth);
    vec3 color = mix(air_color(sun_height, direction, thickness), frame.glow[1] * vec3(0.42, 0.24, 0.6), on_terminator(sun_height));
    air = vec4(color, screen.y > 0.99 && frame.air_top_rise < 1.0 ? 0.0 : opacity);
}
