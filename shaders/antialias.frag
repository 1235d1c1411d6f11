// Blurs along edges, never across them, so stair-steps soften and tiles stay crisp.

#include "color.glsl"

uniform sampler2D source;

in vec2 screen;
out vec4 result;

float brightness(ivec2 offset) {
    ivec2 pixel = clamp(ivec2(gl_FragCoord.xy) + offset, ivec2(0), textureSize(source, 0) - 1);
    return luminance(texelFetch(source, pixel, 0).rgb);
}

void main() {
    vec3 middle = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
    float rising = brightness(ivec2(1, 1)) - brightness(ivec2(-1, -1));
    float falling = brightness(ivec2(1, -1)) - brightness(ivec2(-1, 1));
    vec2 edge = vec2(falling - rising, rising + falling);
    float contrast = length(edge);
    // The nearer an edge is to level or upright, the longer its steps are.
    vec2 along = edge / max(contrast, 1e-4);
    along *= mix(1.4, 0.6, 2.0 * abs(along.x * along.y)) * frame.pixel;
    vec3 blurred = textureLod(source, screen + along, 0.0).rgb + textureLod(source, screen - along, 0.0).rgb;
    result = vec4(mix(middle, 0.5 * blurred, 0.7 * smoothstep(0.04, 0.16, contrast)), 1.0);
}
