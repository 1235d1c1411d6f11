// An edge-preserving blur: each pixel takes after the calmest of the four patches that meet at it.

#include "color.glsl"

uniform sampler2D source;

in vec2 screen;
out vec4 result;

void main() {
    vec2 stride = vec2(frame.pixel.x / frame.pixel.y, 1.0) / 260.0;
    vec4 total = vec4(0.0);
    for (int quarter = 0; quarter < 4; quarter++) {
        vec2 toward = (2.0 * vec2(quarter & 1, quarter >> 1) - 1.0) * stride;
        vec3 mean = vec3(0.0), square = vec3(0.0);
        for (int tap = 0; tap < 4; tap++) {
            vec3 color = textureLod(source, screen + toward * (0.3 + vec2(tap & 1, tap >> 1)), 0.0).rgb;
            mean += 0.25 * color;
            square += 0.25 * color * color;
        }
        float unrest = 1.0 + 3000.0 * dot(abs(square - mean * mean), vec3(1.0));
        total += vec4(mean, 1.0) / (unrest * unrest);
    }
    result = vec4(total.rgb / total.a, 1.0);
}
