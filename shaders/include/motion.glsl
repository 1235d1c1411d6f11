// Waves and wind. They depend on position alone, so a shared vertex moves as one.

// Whole numbers of `waves` fit in MOTION_PERIOD metres, and of `beats` in as many seconds, which
// is where frame.phase and frame.seconds wrap round.
float wave_angle(vec3 point, vec3 waves, float beats) {
    return (dot(point + frame.phase, waves) + beats * frame.seconds) * (6.2831853 / MOTION_PERIOD);
}

// From -1 to 1: two swells that cross.
float swell(vec3 point) {
    return 0.5 * sin(wave_angle(point, vec3(37.0, 11.0, 23.0), 61.0))
         + 0.5 * sin(wave_angle(point, vec3(-17.0, 43.0, -29.0), 47.0));
}

// In layers, along the world's axes.
vec3 displacement(uint motion, vec3 point, vec3 up) {
    float wave = swell(point);
    if (motion == uint(WAVING)) return up * (0.05 * wave - 0.05);
    float reach = motion == uint(SWAYING) ? 0.11 : motion == uint(RUSTLING) ? 0.035 : 0.0;
    return cross(up, vec3(0.48, 0.6, 0.64)) * wave * reach;
}
