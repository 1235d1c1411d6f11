// How water looks. Near chunks and far tiles share this, so they meet without a line.

#include "daylight.glsl"

// What shows of a colour that lies under water.
const vec3 SUBMERGED_TINT = vec3(0.66, 0.88, 0.92);

// The water's own colour, as tiles encode theirs, and how much of the bed it hides.
vec4 water_body(float depth, float path) {
    float deep = 1.0 - exp(-0.13 * max(depth, 0.12 * path));
    vec3 color = mix(vec3(0.13, 0.62, 0.66), vec3(0.035, 0.2, 0.47), deep);
    return vec4(color, 1.0 - 0.8 * exp(-0.13 * depth - 0.075 * path));
}

// The sky and the sun that the surface mirrors, and the share of the view that they take.
vec4 water_sheen(vec3 point, vec3 normal, Place place, Daylight day, float sky, float direct) {
    float distance = length(point);
    vec3 mirrored = reflect(point / distance, normal);
    float glancing = 1.0 - abs(dot(point, normal)) / distance;
    float squared = glancing * glancing;
    float fresnel = 0.03 + 0.72 * squared * squared * glancing;
    float low = 1.0 - abs(dot(mirrored, place.up));
    vec3 color = air_color(day.sun_height, mirrored, low * low * low) * fresnel * sky * sky;
    // Far ripples are too small to draw. They spread the glint and dim it.
    float roughness = mix(0.0012, 0.014, distance / (distance + 250.0));
    float glint = roughness / (1.0 - dot(mirrored, day.toward) + roughness);
    return vec4(color + day.direct * direct * glint * glint * (0.004 / roughness) * (0.8 + 4.0 * fresnel), fresnel);
}
