// How water looks. Near chunks and far tiles share this, so they meet without a line.

// What shows of a colour that lies under water.
const vec3 SUBMERGED_TINT = vec3(0.84, 0.95, 0.99);

// The water's own colour, as tiles encode theirs, and how much of the bed it hides.
vec4 water_body(float depth, float path) {
    vec2 left = exp(-vec2(0.13 * max(depth, 0.12 * path), 0.12 * depth + 0.07 * path));
    return vec4(mix(vec3(0.035, 0.21, 0.48), vec3(0.08, 0.62, 0.78), left.x), 1.0 - 0.68 * left.y);
}

struct Mirror {
    vec3 direction;
    float fresnel;  // the share of the view that the sky takes
    float glint;  // the share of direct light
};

Mirror mirror_at(vec3 point, vec3 normal, vec3 toward_light) {
    float distance = length(point), steepness = dot(point, normal) / distance;
    vec3 direction = point / distance - 2.0 * steepness * normal;
    float glancing = 1.0 - abs(steepness), squared = glancing * glancing;
    float fresnel = 0.03 + 0.66 * squared * squared * glancing;
    // Far ripples are too small to draw. They spread the glint and dim it.
    float roughness = mix(0.001, 0.014, distance / (distance + 350.0));
    float peak = 1.0 / (1.0 - dot(direction, toward_light) + roughness);
    return Mirror(direction, fresnel, peak * peak * roughness * (0.0022 + 0.016 * fresnel));
}

// Far water is seen at a glance or from above, where the sky that it mirrors is close to the haze.
vec3 mirrored_from_afar(Mirror mirror, vec3 haze) {
    return haze * mix(vec3(0.3, 0.5, 0.85), vec3(1.0), min(2.2 * mirror.fresnel, 1.0));
}

// From beneath, the sky shows through a round window overhead, whose rim the waves break up.
vec4 water_from_below(vec3 point, vec3 normal, vec4 waves) {
    float steepness = abs(dot(normalize(point), normal)) + 0.035 * dot(waves, vec4(1.0));
    float window = smoothstep(0.42, 0.62, steepness), crest = smoothstep(0.6, 2.4, waves.x + waves.z + waves.w);
    return mix(vec4(vec3(0.2, 0.58, 0.7) + 0.3 * crest, 0.92), vec4(0.6, 0.9, 0.95, 0.2 + 0.25 * crest), window);
}
