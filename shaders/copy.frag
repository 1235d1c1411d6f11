// Copies a picture to a target of any size.

uniform sampler2D source;

in vec2 screen;
out vec4 result;

void main() {
    result = textureLod(source, screen, 0.0);
}
