// An ink-wash painting: flat washes that bleed a little, brush outlines, and paper.

#include "camera.glsl"
#include "color.glsl"
#include "gbuffer.glsl"

uniform sampler2D source;  // the edge-preserving blur
uniform sampler2D second_source;  // the soft blur
uniform sampler2D grain;

const vec3 PAPER = vec3(0.95, 0.92, 0.84);
const vec3 INK = vec3(0.07, 0.075, 0.1);
const float WASHES = 5.0;

in vec2 screen;
out vec4 result;

// A block near the ground, and more from high above it.
float reference_length() {
    return max(frame.scale, 12.0 * frame.near);
}

// From 0 to 1: whether the surface breaks off, or folds, between the two sides of a pixel.
float edge_across(vec2 pixel, vec2 reach, float forward) {
    vec2 before = pixel - reach, after = pixel + reach;
    if (min(before.x, before.y) < 0.0 || max(after.x, after.y) > 1.0) return 0.0;
    float near = forward_from_depth(depth_at(before)), far = forward_from_depth(depth_at(after));
    // Nearness is linear across a plane, so anything left over is a step.
    float gap = abs(forward / near + forward / far - 2.0);
    Surface first = surface_at(before), second = surface_at(after);
    // Foliage is a wash with an outline. Tracing every gap between leaves would blot it out.
    float leafy = float(first.finish == FOLIAGE || second.finish == FOLIAGE);
    float fold = (1.0 - dot(first.normal, second.normal)) * (1.0 - leafy);
    gap *= 1.0 - 0.8 * leafy;
    float close = 1.0 - smoothstep(8.0, 42.0, max(near, far) / reference_length());
    return max(smoothstep(0.035, 0.14, gap), 0.7 * close * smoothstep(0.3, 0.7, fold));
}

void main() {
    vec2 sheet = gl_FragCoord.xy * frame.pixel.y;
    vec3 broad = textureLod(grain, sheet * 1.3, 0.0).rgb - 0.5, fine = textureLod(grain, sheet * 2.9, 0.0).rgb - 0.5;
    vec2 unsteady = screen + fine.rg * 0.007;
    vec3 color = mix(textureLod(source, unsteady, 0.0).rgb, textureLod(second_source, unsteady, 0.0).rgb, 0.3);
    vec2 pixel = (floor(unsteady / frame.pixel) + 0.5) * frame.pixel;
    float depth = depth_at(pixel), forward = forward_from_depth(depth);

    // A painter leaves the sky and the distance almost bare.
    float value = luminance(color);
    float distant = depth == 1.0 ? 1.0 : smoothstep(24.0, 210.0, forward / reference_length()) * 0.6;
    float tone = mix(smoothstep(-0.08, 0.8, value), smoothstep(-0.25, 0.72, value), distant);
    float wash = tone * WASHES + 0.7 * broad.r + 0.5 * fine.b;
    tone = mix(tone, (floor(wash) + smoothstep(0.36, 0.64, fract(wash))) / WASHES, 0.75);

    // Only rich colours survive the ink, reds and blues most.
    vec3 chroma = color - value;
    float richness = smoothstep(0.2, 0.5, length(chroma) + 0.9 * max(chroma.r, 0.0) + 1.4 * max(chroma.b, 0.0));
    vec3 painted = mix(INK, PAPER, clamp(tone, 0.0, 1.0)) + chroma * mix(0.2, 0.95, richness * (depth == 1.0 ? 0.25 : 1.0));

    // The brush presses harder in some places, and runs dry in others.
    vec2 width = max(round((0.0022 + 0.004 * broad.g) / frame.pixel.y), 1.0) * frame.pixel;
    float edge = max(edge_across(pixel, vec2(width.x, 0.0), forward), edge_across(pixel, vec2(0.0, width.y), forward));
    painted = mix(painted, INK, edge * clamp(0.9 + 1.6 * fine.b, 0.0, 1.0));

    vec2 outward = screen - 0.5;
    result = vec4(painted * (1.0 + 0.16 * fine.b + 0.04 * broad.g - 0.16 * dot(outward, outward)), 1.0);
}
