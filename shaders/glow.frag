// Light that fades towards its rim, and along a ribbon. The result is premultiplied.

#include "color.glsl"

uniform sampler2D backdrop;

in vec3 across;
in vec4 clip;
flat in vec4 tint;
flat in float veiled;
out vec4 result;

void main() {
    float within = max(1.0 - (across.z > 0.0 ? abs(across.x / across.y) : length(across.xy)), 0.0);
    float clear_sky = textureLod(backdrop, 0.5 + 0.5 * clip.xy / clip.w, 0.0).a;
    float strength = within * within * (1.0 - across.z) * (1.0 - across.z) * mix(1.0, clear_sky, veiled);
    // Tones are mapped before the fade, which would otherwise end in a hard rim.
    result = vec4(for_scene_target(tint.rgb) * strength, tint.a * min(2.0 * strength, 1.0));
}
