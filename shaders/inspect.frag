// Shows one part of the G-buffer. The sky is black.

#include "camera.glsl"
#include "gbuffer.glsl"

uniform int view;

in vec2 screen;
out vec4 result;

void main() {
    Surface surface = surface_at(screen);
    float depth = depth_at(screen);
    vec3 color = surface.color;
    if (view == VIEW_NORMALS) color = 0.5 + 0.5 * surface.normal;
    if (view == VIEW_DEPTH) color = vec3(1.0 / (1.0 + sqrt(forward_from_depth(depth) / (400.0 * frame.near))));
    if (view == VIEW_WIREFRAME) color = 0.25 + 0.75 * color;
    result = vec4(depth == 1.0 ? vec3(0.0) : color, 1.0);
#ifdef IMPOSTOR
    result.a = float(depth < 1.0);
#endif
}
