// Waves and wind. They depend on position alone, so a shared vertex moves as one.

// Two swells that cross, and two ripples. Whole numbers of them fit in MOTION_PERIOD metres, and of
// their beats in as many seconds, which is where frame.phase and frame.seconds wrap round.
const mat4x3 RIPPLES = mat4x3(37.0, 11.0, 23.0, -17.0, 43.0, -29.0, 131.0, -97.0, 59.0, -71.0, -149.0, 167.0);
const vec4 BEATS = vec4(61.0, 47.0, 113.0, 139.0);

// Not a constant, since Apple's compiler may refuse a call in one.
mat4x3 ripple_directions() {
    return mat4x3(normalize(RIPPLES[0]), normalize(RIPPLES[1]), normalize(RIPPLES[2]), normalize(RIPPLES[3]));
}

vec4 ripple_angles(vec3 point) {
    return ((point + frame.phase) * RIPPLES + BEATS * frame.seconds) * (6.2831853 / MOTION_PERIOD);
}

// In layers, along the world's axes.
vec3 displacement(uint motion, vec3 point, vec3 up) {
    float swell = dot(sin(ripple_angles(point).xy), vec2(0.5));
    // Calm right at the eye, so that the game knows which side of the surface the camera is on.
    float stirred = smoothstep(1.8, 4.0, length(point) / frame.scale);
    if (motion == uint(WAVING)) return up * WAVE_HEIGHT * (swell * stirred - 1.0);
    float reach = motion == uint(SWAYING) ? 0.11 : motion == uint(RUSTLING) ? 0.035 : 0.0;
    return cross(up, vec3(0.48, 0.6, 0.64)) * swell * reach;
}
