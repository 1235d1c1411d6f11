// Folds the sphere of directions onto the unit square.

vec2 folded(vec2 p) {
    return (1.0 - abs(p.yx)) * vec2(p.x < 0.0 ? -1.0 : 1.0, p.y < 0.0 ? -1.0 : 1.0);
}

vec2 square_from_direction(vec3 direction) {
    vec2 p = direction.xy / dot(abs(direction), vec3(1.0));
    return 0.5 + 0.5 * (direction.z < 0.0 ? folded(p) : p);
}

vec3 direction_from_square(vec2 square) {
    vec2 p = 2.0 * square - 1.0;
    float z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3(z < 0.0 ? folded(p) : p, z));
}
