// The sky as a small table, since it varies only with elevation and with bearing from the sun.
// Rows crowd towards the true horizon, where a planet's rim is thin.

uniform sampler2D sky_table;

vec2 table_from_direction(vec3 direction) {
    float rise = dot(direction, frame.up), above = rise - frame.horizon_rise;
    float share = above / (above > 0.0 ? frame.air_top_rise - frame.horizon_rise : 1.0 + frame.horizon_rise);
    float bearing = dot(direction, frame.sunward) * inversesqrt(max(1.0 - rise * rise, 1e-9));
    return 0.5 + 0.5 * vec2(bearing, sign(share) * sqrt(abs(share)));
}

vec3 direction_from_table(vec2 place) {
    vec2 centred = 2.0 * place - 1.0;
    float span = centred.y > 0.0 ? frame.air_top_rise - frame.horizon_rise : 1.0 + frame.horizon_rise;
    float rise = frame.horizon_rise + centred.y * abs(centred.y) * span;
    vec3 level = centred.x * frame.sunward + sqrt(1.0 - centred.x * centred.x) * cross(frame.up, frame.sunward);
    return rise * frame.up + sqrt(1.0 - rise * rise) * level;
}

// Its colour, and how much of space it hides.
vec4 air_along(vec3 direction) {
    return textureLod(sky_table, table_from_direction(direction), 0.0);
}
