// The air of a cave that has a light of its own: a glow on every surface, and a haze before it.
// The result is blended over the lit scene, with its alpha multiplied in.

#include "camera.glsl"
#include "color.glsl"
#include "gbuffer.glsl"

uniform vec3 haze;
uniform vec3 glow;
uniform float strength;
uniform float sight;  // metres, to where the land may end
uniform float top;  // metres over the eye, to where this air ends

// Waves that cross. Whole numbers of them fit in MOTION_PERIOD metres, where frame.phase wraps round.
const mat4x3 POOLS = mat4x3(13.0, 4.0, 7.0, -5.0, 16.0, -9.0, 17.0, -13.0, -8.0, -3.0, -11.0, 23.0);

in vec2 screen;
out vec4 result;

void main() {
    Surface surface = surface_at(screen);
    vec3 ray = ray_through(screen);
    float depth = depth_at(screen), rise = dot(normalize(ray), frame.up);
    float distance = depth < 1.0 ? length(ray) * forward_from_depth(depth) : sight;
    float path = min(distance, top / max(rise, 1e-4)) / sight;
    // Opaque before the last chunk, since nothing is drawn beyond it down here.
    float fog = mix(1.0 - exp(-1.5 * path), 1.0, smoothstep(0.6, 0.92, path));

    // Each way that a face can turn has its own share, or the rock would lose its shape.
    float rising = dot(surface.normal, frame.up);
    float turned = 0.54 + 0.24 * rising * rising - 0.06 * rising + 0.2 * dot(surface.normal, vec3(0.8, 0.36, 0.48));
    float unlit = surface.finish == GLOWING ? 0.0 : 1.0 - surface.light.x;
    // It gathers in pools, and what lies between them has the colour of the air.
    vec4 waves = sin((normalize(ray) * distance + frame.phase) * POOLS * (6.2831853 / MOTION_PERIOD));
    float pool = smoothstep(-1.6, 2.2, dot(waves, vec4(1.0)));
    vec3 lit = linear_from_encoded(surface.color) * mix(0.3 * glow + 1.5 * haze, 1.5 * glow, pool) * turned * unlit;
    vec3 air = haze * (1.0 - 0.75 * clamp(2.5 * rise + 0.45, 0.0, 1.0));
#ifdef HDR
    result = strength * vec4(mix(lit, air, fog), fog);
#else
    // Encoded colours add up to more than the light does, so a lit surface gets less.
    vec3 added = tone_mapped(lit) * (0.8 - 0.6 * surface.light.y);
    fog = mix(fog, sqrt(fog), 0.4);
    result = strength * vec4(mix(added, tone_mapped(air), fog), fog);
#endif
}
