// The sphere that the air wraps. A flat world borrows a large one that stays under the eye.
// Nothing here subtracts two planet-sized lengths, which 32-bit floats could not do.

struct Place {
    vec3 up;
    float altitude;
};

// (R + altitude)^2 - R^2, over R.
float shell(float altitude) {
    return altitude * (2.0 + altitude * frame.air_curvature);
}

Place place_of(vec3 point) {
    vec3 outward = frame.eye_outward + point * frame.air_curvature;
    float radii = length(outward);
    float excess = dot(point, outward + frame.eye_outward) + shell(frame.altitude);
    return Place(outward / radii, excess / (radii + 1.0));
}

// Where a ray from the eye enters and leaves the sphere at `altitude`. Both are -1 if it misses.
vec2 crossings(vec3 direction, float altitude) {
    float b = dot(direction, frame.eye_outward), c = shell(frame.altitude) - shell(altitude);
    float square = b * b - frame.air_curvature * c;
    if (square <= 0.0) return vec2(-1.0);
    float q = b < 0.0 ? sqrt(square) - b : -sqrt(square) - b;
    vec2 roots = vec2(q / frame.air_curvature, c / q);
    return vec2(min(roots.x, roots.y), max(roots.x, roots.y));
}

// About the sine of the angle by which the horizon lies below level.
float dip_at(Place place) {
    float rise = max(place.altitude, 0.0) * frame.air_curvature;
    return sqrt(rise * (2.0 + rise)) / (1.0 + rise);
}
