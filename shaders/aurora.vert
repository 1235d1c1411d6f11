// Hangs the curtains of the aurorae in wavering rings round each pole.

#include "camera.glsl"
#include "globe.glsl"

uniform vec2 heights;  // of a curtain's hem and of its top
uniform float pole;  // 1 for the north, and -1 for the south
uniform float lean;  // radians from the hem to the top
uniform float folds;  // how much finer than a small planet's they are

out vec3 point;
out vec4 curtain;  // radians round the pole, the share of the way up, brightness, and its number
out vec3 normal;

// A wave that goes `count` times round the ring, and `beats` times by in MOTION_PERIOD.
float wave(float longitude, float count, float beats, float shift) {
    return sin(count * longitude + beats * frame.seconds * (6.2831853 / MOTION_PERIOD) + shift);
}

// The direction from the planet's centre. The field leans away from the pole as it rises.
vec3 over(float longitude, float ring, float rise) {
    float from_pole = AURORA_RING + AURORA_SPACING * ring + lean * rise
        + 0.045 * wave(longitude, 3.0, 2.0, 2.1 * ring) + 0.022 * wave(longitude, 7.0, -3.0, 4.7 * ring);
    float fold = 13.0 * folds * longitude + 1.6 * wave(longitude, 5.0 * folds, 4.0, ring);
    from_pole += 0.017 * wave(fold, 1.0, 7.0, 3.3 * ring) / folds;
    // Going back on itself a little turns a wave into a fold.
    longitude += 0.042 * wave(fold, 2.0, 14.0, 6.6 * ring) / folds;
    return vec3(sin(from_pole) * vec2(cos(longitude), sin(longitude)), pole * cos(from_pole));
}

void main() {
    float longitude = float(gl_VertexID / 2) * (6.2831853 / float(AURORA_PIECES));
    float rise = float(gl_VertexID % 2), ring = float(gl_InstanceID);
    vec3 up = over(longitude, ring, rise);
    point = (up - frame.eye_outward) * frame.radius + up * mix(heights.x, heights.y, rise);
    vec3 along = over(longitude + 0.002, ring, rise) - over(longitude - 0.002, ring, rise);
    vec3 upward = (over(longitude, ring, 1.0) - over(longitude, ring, 0.0)) * frame.radius + up * (heights.y - heights.x);
    normal = normalize(cross(along, upward));
    float night = 1.0 - smoothstep(-0.26, -0.04, dot(up, frame.sun));
    float patches = 0.5 + 0.35 * wave(longitude, 4.0, -3.0, 2.4 * ring) + 0.25 * wave(longitude, 9.0, 5.0, 5.0 * ring);
    curtain = vec4(longitude, rise, night * max(patches, 0.0), ring);
    gl_Position = clip_from_point(point);
}
