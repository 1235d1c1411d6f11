// The light of an aurora's curtain, to be added: a green hem, and rays that rise into violet.

#include "color.glsl"
#include "noise.glsl"

uniform sampler2D backdrop;
uniform vec2 heights;
uniform float folds;
uniform float strength;

in vec3 point;
in vec4 curtain;
in vec3 normal;
out vec4 result;

// From 0 to 1. It repeats in NOISE_PERIOD rays, and is even where they are finer than a pixel.
float rays(float along, int kind) {
    int ray = int(floor(along));
    float noise = mix(random_in(ivec3(ray, kind, 0)).x, random_in(ivec3(ray + 1, kind, 0)).x, smoothstep(0.0, 1.0, fract(along)));
    return mix(noise, 0.5, smoothstep(0.3, 1.0, fwidth(along)));
}

void main() {
    float along = curtain.x / 6.2831853 * float(NOISE_PERIOD) * folds, rise = curtain.y;
    int ring = int(curtain.w + 0.5);
    float broad = rays(along + frame.seconds, ring), fine = rays(3.0 * along - 2.0 * frame.seconds, ring + 8);
    float ray = 0.6 * broad + 0.4 * fine, hem = smoothstep(0.0, 0.07, rise - 0.03 * broad);
    vec3 light = vec3(0.05, 0.85, 0.3) * exp(-rise * mix(7.0, 3.0, ray)) * (0.55 + 0.9 * ray)
               + vec3(0.2, 0.035, 0.3) * smoothstep(0.1, 0.55, rise) * (0.25 + ray);
    light *= hem * (1.0 - rise) * curtain.z * strength;

    // A fold is brighter, since the ray goes along it, but a sheet seen edge on would be a hard line.
    float distance = length(point), facing = abs(dot(point / distance, normalize(normal)));
    light *= facing / (facing * facing + 0.06) * smoothstep(0.0, 0.4 * heights.x, distance);
    // From below, it is behind the clouds.
    float clear = textureLod(backdrop, gl_FragCoord.xy * frame.pixel, 0.0).a;
    light *= mix(clear, 1.0, smoothstep(frame.cloud_top, heights.x, frame.altitude));
#ifndef HDR
    light = encoded_from_linear(light / (1.0 + 0.4 * light) + 0.02) - encoded_from_linear(vec3(0.02));
#endif
    result = vec4(light, 0.0);
}
