// Pictures arrive painted at the screen's own resolution.

uniform sampler2D source;

in vec2 texel;
out vec4 result;

void main() {
    result = texture(source, texel);
}
