// Projection. Every point in the shaders is in metres from the eye, along the world's axes.

// Depth is one hyperbola up to frame.split and another beyond it, each with half of the 24 bits.
// One alone would blur kilometres together on a large planet.
vec4 clip_from_point(vec3 point) {
    vec4 clip = frame.projection * vec4(point, 1.0);
    clip.z = (clip.w - frame.split) * (clip.w < frame.split ? frame.near_slope : 1.0);
    return clip;
}

// How far in front of the eye a value of the depth buffer lies.
float forward_from_depth(float depth) {
    float z = 2.0 * depth - 1.0;
    return frame.split / max(1.0 - z / (z < 0.0 ? frame.near_slope : 1.0), 1e-7);
}

// The ray through a place on the screen, scaled to go one metre forward.
vec3 ray_through(vec2 screen) {
    vec2 centred = 2.0 * screen - 1.0;
    return frame.gaze + centred.x * frame.screen_right + centred.y * frame.screen_up;
}
