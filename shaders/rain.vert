// Places the raindrops and snowflakes of one column. They fall through a stretch of it that
// follows the eye, and come round to its top again.

#include "camera.glsl"
#include "daylight.glsl"
#include "noise.glsl"
#include "shading.glsl"

layout(location = 0) in vec3 landing;  // from `origin`
layout(location = 1) in vec3 side_i;
layout(location = 2) in vec3 side_j;
layout(location = 3) in vec3 luck;

uniform vec3 origin;

flat out vec3 color;
out vec3 shape;  // across, along, and opacity

const float STRETCH = 2.0 * RAIN_REACH;
// In stretches a second. Whole numbers of them fit in MOTION_PERIOD.
const float RAIN_RATE = 0.5, SNOW_RATE = 0.0625;
// A drop splashes for as long as it would take to fall this far.
const float SPLASH = 1.8;

void main() {
    int drop = gl_VertexID / 6, vertex = gl_VertexID % 6;
    vec2 corner = vec2(vertex == 1 || vertex == 2 || vertex == 4, vertex == 2 || vertex > 3) * 2.0 - 1.0;
    ivec3 name = ivec3(luck * 255.0) + drop * ivec3(17, 5, 29);
    vec3 own = random_in(name);
    bool is_snow = own.x < frame.falling.y, falls = own.x < frame.falling.x + frame.falling.y;

    vec3 foot = landing + origin, up = normalize(cross(side_i, side_j));
    float eye_height = -dot(foot, up);
    float turns = own.y - frame.seconds * (is_snow ? SNOW_RATE : RAIN_RATE) - eye_height / STRETCH;
    float height = eye_height + (fract(turns) - 0.5) * STRETCH;
    vec3 spot = random_in(name + (int(floor(turns)) & 15) + 1) - 0.5;
    if (is_snow) spot.xy = 0.5 * spot.xy + 0.22 * sin(height * vec2(0.9, 1.3) + 40.0 * own.z);
    vec3 point = foot + 0.94 * (side_i * spot.x + side_j * spot.y) + up * max(height, 0.0);

    float distance = length(point), splashed = -height / SPLASH;
    vec3 across = normalize(cross(point, up) + 1e-4 * side_i), along = up;
    vec2 size = vec2(0.007, 0.26 + 0.2 * own.z);
    float opacity = 0.5;
    if (is_snow) {
        size = vec2(0.022 + 0.022 * own.z);
        along = cross(across, point / distance);
        opacity = height > 0.0 ? 0.95 : 0.0;
    } else if (height < 0.0) {
        size = vec2(0.02 + 0.05 * splashed, 0.014);
        point += up * 0.3 * splashed * (1.0 - splashed);
        opacity = 0.6 * max(1.0 - splashed, 0.0);
    }
    // Never thinner than a pixel, or it would flicker. It grows fainter instead.
    vec2 drawn = max(size, 0.7 * frame.pixel_angle * distance);
    opacity *= sqrt(size.x * size.y / (drawn.x * drawn.y));
    opacity *= smoothstep(0.4, 1.4, distance) * (1.0 - smoothstep(0.7 * RAIN_REACH, RAIN_REACH, distance));

    Place place = place_of(point);
    Daylight day = daylight_at(place);
    color = (is_snow ? vec3(2.0, 1.95, 1.8) : vec3(1.25, 1.35, 1.5)) * indirect_light(point, up, place, day, vec2(1.0, 0.0));
    shape = vec3(is_snow || height < 0.0 ? vec2(0.0) : corner, opacity);
    point += across * drawn.x * corner.x + along * drawn.y * (corner.y + 1.0);
    gl_Position = falls && opacity > 0.004 ? clip_from_point(point) : vec4(0.0, 0.0, 2.0, 1.0);
}
