// Blurs along edges, never across them, so stair-steps soften and tiles stay crisp.

uniform sampler2D source;

in vec2 screen;
out vec4 result;

// Green stands in for luminance, which spares unpacking the other channels.
float brightness(int x, int y) {
    return texelFetch(source, ivec2(x, y), 0).g;
}

void main() {
    ivec2 low = max(ivec2(gl_FragCoord.xy) - 1, 0), high = min(ivec2(gl_FragCoord.xy) + 1, textureSize(source, 0) - 1);
    float rising = brightness(high.x, high.y) - brightness(low.x, low.y);
    float falling = brightness(high.x, low.y) - brightness(low.x, high.y);
    vec2 edge = vec2(falling - rising, rising + falling);
    float contrast = length(edge);
    // The nearer an edge is to level or upright, the longer its steps are.
    vec2 along = edge / max(contrast, 1e-4);
    along *= mix(1.0, 0.42, 2.0 * abs(along.x * along.y)) * smoothstep(0.04, 0.16, contrast) * frame.pixel;
    result = vec4(0.5 * (textureLod(source, screen + along, 0.0).rgb + textureLod(source, screen - along, 0.0).rgb), 1.0);
}
