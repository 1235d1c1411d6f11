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

// In layers, along the world's axes. Of the vertices that move, plants sway, liquids wave and leaves rustle.
vec3 displacement(uint attributes, vec3 point, vec3 up) {
    bool is_plant = SIDE(attributes) == uint(SPRITE_SIDE);
    bool is_liquid = FINISH(attributes) == uint(WATERY) || FINISH(attributes) == uint(GLOWING);
    float moves = float(MOVES(attributes));
    float swell = dot(sin(ripple_angles(point).xy), vec2(0.5));
    // Calm right at the eye, so that the game knows which side of the surface the camera is on.
    float stirred = smoothstep(1.8, 4.0, length(point) / frame.scale);
    if (is_liquid && !is_plant) return up * WAVE_HEIGHT * (swell * stirred - 1.0) * moves;
    return cross(up, vec3(0.48, 0.6, 0.64)) * swell * (is_plant ? 0.11 : 0.035) * moves;
}
