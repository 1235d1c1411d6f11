// What water mirrors, found by following a ray across the picture of the lit land.

#include "camera.glsl"
#include "gbuffer.glsl"

uniform sampler2D lit_scene;

const int REFLECTION_STEPS = 14, REFLECTION_HALVINGS = 4;

// A place on the screen, and one over the distance ahead. Both change evenly along a line in the picture.
vec3 in_picture(vec4 clip) {
    return vec3(0.5 + 0.5 * clip.xy / clip.w, 1.0 / clip.w);
}

// The nearness of the land at a place in the picture, over that of the place itself.
float land_before(vec3 place) {
    return 1.0 / (forward_from_depth(depth_at(place.xy)) * place.z);
}

// The colour along a ray from a point, and how far to trust it. The picture may not hold the answer.
vec4 reflection_along(vec3 point, vec3 direction) {
    vec4 heading = frame.projection * vec4(direction, 0.0);
    float forward = smoothstep(0.05, 0.3, heading.w);
    vec3 start = in_picture(frame.projection * vec4(point, 1.0));
    vec3 way = vec3(0.5 + 0.5 * heading.xy / max(heading.w, 0.05), 0.0) - start;
    // The ray ends where it vanishes, or at the top of the picture.
    float end = min((1.0 - start.y) / max(way.y, 1e-4), 1.0);

    float before = 0.0, after = end;
    bool hits = false;
    for (int index = 1; index <= REFLECTION_STEPS && !hits; index++) {
        float share = float(index) / float(REFLECTION_STEPS);
        after = 0.995 * end * share * (0.4 + 0.6 * share);
        vec3 place = start + way * after;
        float land = land_before(place);
        // Land that is nearer than the water itself only stands in front of the ray.
        hits = land > 1.0 && land * place.z < 1.02 * start.z;
        before = hits ? before : after;
    }
    for (int index = 0; index < REFLECTION_HALVINGS && hits; index++) {
        float middle = 0.5 * (before + after);
        if (land_before(start + way * middle) > 1.0) after = middle;
        else before = middle;
    }
    vec3 found = start + way * after;
    // A ray that meets nothing shows the sky, with its clouds and stars, unless something hides that.
    float trust = hits || depth_at(found.xy) == 1.0 ? forward : 0.0;
    trust *= (1.0 - smoothstep(0.85, 0.99, found.y)) * (1.0 - smoothstep(0.45, 0.52, abs(found.x - 0.5)));
    // The sun has its own glint.
    return vec4(min(textureLod(lit_scene, found.xy, 0.0).rgb, 2.0), trust);
}
