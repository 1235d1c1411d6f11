// The view from inside a liquid: distortion, chromatic aberration, tint, fog and vignette.

#include "camera.glsl"
#include "color.glsl"
#include "gbuffer.glsl"
#include "shading.glsl"

uniform sampler2D source;
uniform sampler2D grain;
uniform bool molten;
uniform bool steady;
uniform float surface_above;  // metres

struct Liquid {
    vec3 tint;
    float sight;  // layers
    float wobble;
    float vignette;
};

const Liquid WATER = Liquid(vec3(1.08, 1.17, 1.2), 30.0, 0.0045, 0.45);
const Liquid LAVA = Liquid(vec3(1.0, 0.5, 0.2), 1.2, 0.012, 1.1);

in vec2 screen;
out vec4 result;

void main() {
    Liquid liquid = WATER;
    if (molten) liquid = LAVA;
    if (steady) liquid.wobble = 0.0;
    float beat = frame.seconds * 6.2831853 / MOTION_PERIOD;
    vec2 swirl = textureLod(grain, 0.6 * screen + vec2(8.0, 13.0) * frame.seconds / MOTION_PERIOD, 0.0).rg - 0.5;
    vec2 wobble = 3.0 * swirl + 0.5 * sin(screen.yx * vec2(17.0, 23.0) + beat * vec2(83.0, 71.0));
    vec2 outward = screen - 0.5;
    vec2 place = 0.5 + outward * 0.985 + wobble * liquid.wobble;
    vec2 fringe = outward * dot(outward, outward) * liquid.wobble * 3.0;
    vec3 color = vec3(
        textureLod(source, place + fringe, 0.0).r,
        textureLod(source, place, 0.0).g,
        textureLod(source, place - fringe, 0.0).b);

    vec3 ray = ray_through(place);
    float rise = dot(normalize(ray), frame.up);
    float distance = length(ray) * forward_from_depth(depth_at(place));
    distance = min(distance, surface_above / max(rise, 1e-4)) / frame.scale;

    Place here = place_of(vec3(0.0));
    Daylight day = daylight_at(here);
    vec3 light = indirect_light(vec3(0.0), here.up, here, day, frame.eye_light.xy) + 0.6 * day.direct * frame.eye_light.x;
    float gloom = exp(-0.022 * surface_above / frame.scale);
    vec3 murk = vec3(0.008, 0.19, 0.38) * light * gloom * (1.0 + 0.6 * rise);
    if (molten) murk = vec3(0.8, 0.085 + 0.2 * swirl.x, 0.004);
    color = mix(color * liquid.tint * mix(gloom, 1.0, 0.55), encoded_from_linear(murk), 1.0 - 0.95 * exp(-distance * distance / (liquid.sight * (distance + 0.5 * liquid.sight))));
    color *= 1.0 - liquid.vignette * dot(outward, outward) * vec3(molten ? 1.0 : 1.4, 1.4, 1.2);
    result = vec4(color + (dither(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
}
