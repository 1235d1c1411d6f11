// A rectangle of the HUD.

uniform vec4 bounds;  // left, top, right and bottom in clip space

out vec2 texel;

void main() {
    texel = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(mix(bounds.xy, bounds.zw, texel), 0.0, 1.0);
}
