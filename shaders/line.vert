// One piece of a line, as a ribbon that faces the eye.

#include "camera.glsl"

layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;

out float across;

const float HALF_WIDTH = 0.0032;  // in radians

void main() {
    vec3 point = gl_VertexID < 2 ? start : end;
    vec3 aside = cross(end - start, point);
    across = gl_VertexID % 2 == 0 ? -1.0 : 1.0;
    point += aside * (across * max(HALF_WIDTH, frame.pixel_angle) * length(point) / max(length(aside), 1e-9));
    // Drawn a little nearer, along the same rays, so that it wins against the faces it lies on.
    gl_Position = clip_from_point(0.98 * point);
}
