// Blurs a picture while resizing it, keeping only the light above `floor_level`.

uniform sampler2D source;
uniform float reach;  // in the source's pixels
uniform float floor_level;

in vec2 screen;
out vec4 result;

vec3 excess(vec2 way) {
    vec2 offset = way * reach / vec2(textureSize(source, 0));
    vec3 color = min(textureLod(source, screen + offset, 0.0).rgb, 8.0);
    float peak = max(color.r, max(color.g, color.b));
    return color * max(peak - floor_level, 0.0) / max(peak, 1e-4);
}

void main() {
    vec3 total = excess(vec2(1.0, 1.0)) + excess(vec2(-1.0, 1.0)) + excess(vec2(1.0, -1.0)) + excess(vec2(-1.0, -1.0));
    result = vec4(0.25 * total, 1.0);
}
