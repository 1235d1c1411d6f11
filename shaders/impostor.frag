// Lays the other body over the stars and the sun, and behind the air. The result is premultiplied.

#include "color.glsl"
#include "gbuffer.glsl"
#include "sky_table.glsl"

uniform sampler2D source;
uniform sampler2D backdrop;
// How much brighter it is made, how much of the halos lies in front, and 1 if this body is behind it.
uniform vec3 look;

in vec2 picture;
in vec3 point;
in vec4 clip;
out vec4 result;

void main() {
    vec2 screen = 0.5 + 0.5 * clip.xy / clip.w;
    vec4 body = textureLod(source, picture, 0.0);
#ifdef INSPECT
    result = body * step(gl_FragCoord.z, depth_at(screen));
#else
    vec4 sky = textureLod(backdrop, screen, 0.0), air = air_along(normalize(point));
    vec3 front = mix(air.rgb * air.a, sky.rgb, look.y) * (1.0 - look.z);
    // The sky that is there already has the air, so only what this hides of it is put back.
    vec3 color = for_scene_target(front + body.rgb * look.x) - for_scene_target(front) * (1.0 - body.a);
    result = vec4(max(color, 0.0), body.a) * max(sky.a, look.z);
#endif
}
