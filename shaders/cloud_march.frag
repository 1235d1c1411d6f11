// Marches each ray through the cloud layer. The result is premultiplied, and grainy until it is blurred.

#include "camera.glsl"
#include "clouds.glsl"
#include "daylight.glsl"
#include "fronts.glsl"

// Optical depth across the whole layer. The widest part of a cloud is this far up it.
const float DENSITY = 16.0;
const float WAIST = 0.2;
const float BILLOWS = 1.1;  // turns of the grains, from its base to its top

in vec2 screen;
layout(location = 0) out vec4 clouds;
// How far past the start of the layer they lie, in its thicknesses, times their opacity.
layout(location = 1) out float remoteness_in_layer;

// The map has no third dimension, so its two grains take turns up the layer, which makes billows.
float height_at(vec3 point, float level, float filling) {
    vec4 field = clouds_over(point);
    vec2 turns = abs(4.0 * fract(BILLOWS * level + vec2(0.0, 0.25)) - 2.0) - 1.0;
    return filled_in(field.xy, filling) + (0.7 * abs(dot(field.yz, turns)) - 0.15) * (1.0 - filling);
}

void main() {
    vec3 direction = normalize(ray_through(screen));
    vec2 stretch = cloud_stretch(direction);
    float thickness = frame.cloud_top - frame.cloud_base;
    // A ray that dips under the layer and misses the planet passes through it a second time.
    vec2 base = crossings(direction, frame.cloud_base);
    bool twice = base.x > 0.0 && crossings(direction, 0.0).x < 0.0;
    float first = max(stretch.y - stretch.x, 0.0), gap = twice ? base.y - base.x : 0.0;
    float second = twice ? crossings(direction, frame.cloud_top).y - base.y : 0.0;
    float span = min(first + second, 30.0 * thickness);

    // A front is so much wider than a cloud that one look serves the whole ray.
    vec3 entry = direction * (stretch.x + min(0.5 * span, 2.0 * thickness));
    // On a small planet one would see out from under it while still in its rain.
    float front = max(front_over(entry, place_of(entry)), frame.overcast * frame.overcast * frame.overcast);
    float filling = smoothstep(0.0, 1.0, front);

    // Inside the layer, steps crowd towards the eye.
    float crowding = stretch.x > 0.0 ? 0.0 : 0.9;
    // Every 3 x 3 pixels have the same nine starts, so the box that blurs them leaves no pattern.
    vec2 thirds = fract((floor(gl_FragCoord.xy) * mat2(1.0, 1.0, 1.0, 2.0) + 0.5) / 3.0);
    float jitter = thirds.x + (thirds.y - 0.5) / 3.0;
    float clear = 1.0;
    // Weighted sums of distance, level in the layer, the cloud's height, and nearness.
    vec4 seen = vec4(0.0);
    for (int index = 0; index < CLOUD_STEPS; index++) {
        float share = (float(index) + jitter) / float(CLOUD_STEPS);
        float distance = span * share * mix(1.0, share, crowding);
        float stride = span / float(CLOUD_STEPS) * mix(1.0, 2.0 * share, crowding);
        distance += distance > first ? gap : 0.0;
        vec3 point = direction * (stretch.x + distance);
        float level = (place_of(point).altitude - frame.cloud_base) / thickness;
        float bulge = level > WAIST ? (level - WAIST) / (1.0 - WAIST) : 0.6 * (WAIST - level) / WAIST;
        float height = height_at(point, level, filling);
        float density = smoothstep(0.0, 0.16, height - bulge * (0.75 + 0.25 * bulge));
        float depth = DENSITY * density * min(stride / thickness, 0.25);
        float absorbed = clear * (1.0 - 1.0 / (1.0 + depth * (1.0 + 0.6 * depth)));
        seen += absorbed * vec4(distance, level, height, thickness / (thickness + distance));
        clear -= absorbed;
    }
    float opacity = 1.0 - clear;
    seen /= max(opacity, 1e-5);

    vec3 point = direction * (stretch.x + seen.x);
    Place place = place_of(point);
    // From the ground, clouds keep nearly the hour of the sky behind them.
    Daylight day = daylight_at(Place(normalize(mix(frame.up, place.up, 0.3 + 0.7 * frame.in_space)), 0.1 * place.altitude));
    // Bright on top, where thin, and on the side that faces the light.
    float overhead = max(seen.z - seen.y, 0.0);
    vec3 sideways = day.toward - place.up * dot(day.toward, place.up) + 0.25 * frame.cloud_ahead;
    vec2 beside = clouds_over(point + sideways * 0.45 * thickness).xy;
    vec2 heights = max(vec2(filled_in(beside, filling), filled_in(clouds_over(point).xy, filling)), 0.0);
    float sunward = heights.x - heights.y;
    // A nearer look gives each billow a light side and a dark one.
    float billow = height_at(point + sideways * 0.12 * thickness, seen.y + 0.1, filling) - height_at(point, seen.y, filling);
    float lit = clamp(0.55 - 0.8 * overhead - 1.5 * sunward - 2.2 * billow, 0.0, 1.5);
    // From above, the valleys between their heads are in shade.
    lit *= mix(1.0, 0.2 + 1.25 * seen.y, smoothstep(frame.cloud_base, frame.cloud_top, frame.altitude));
    vec3 color = day.direct * lit + day.ambient * (0.5 + 0.5 * seen.y) + 0.2 * air_color(day.sun_height, direction, 0.8);
    // Under a front no sunlight comes through, and the thickest parts are darkest.
    float gloom = smoothstep(0.3, 1.0, front) * (1.0 - smoothstep(frame.cloud_base, frame.cloud_top, frame.altitude));
    vec3 grey = vec3(0.9, 0.97, 1.12) * dot(day.ambient, vec3(0.33));
    color = mix(color, grey * max(1.55 - 1.3 * heights.y - 0.9 * sunward, 0.2) / (1.0 + 0.16 * front * front), gloom);

    // From below, far clouds melt into the haze. From space, those past the rim are too thin to see.
    float remoteness = (1.0 - frame.in_space) * (stretch.x + seen.x) / frame.cloud_sight;
    float lowest = place_of(direction * max(-dot(direction, frame.eye_outward) / frame.air_curvature, 0.0)).altitude;
    float fade = exp(-remoteness * remoteness) * (1.0 - frame.in_space * smoothstep(-0.7, 0.35, lowest / frame.cloud_base));
    clouds = vec4(color, 1.0) * opacity * fade * (1.0 - frame.cloud_sheet * frame.cloud_sheet);
    remoteness_in_layer = clouds.a * min(1.0 / max(seen.w, 1e-3) - 1.0, 60.0);
}
