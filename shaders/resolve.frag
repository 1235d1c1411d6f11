// Adds the bloom and maps HDR to the screen.

#include "color.glsl"

uniform sampler2D source;
uniform sampler2D second_source;

const float BLOOM = 0.11;

in vec2 screen;
out vec4 result;

void main() {
    vec3 color = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
    result = vec4(tone_mapped(color + BLOOM * textureLod(second_source, screen, 0.0).rgb), 1.0);
}
