// Two shadow maps, made a moment apart. Each holds still, and the picture fades from one to the
// other, so shadows follow the sun without their edges crawling.

uniform sampler2DShadow old_shadows;
uniform sampler2DShadow new_shadows;
// Animals have a small map of their own around the eye, drawn every frame along the new map's axes.
uniform sampler2DShadow moving_shadows;

float lit_in(sampler2DShadow map, mat4x3 map_from_point, vec3 point) {
    vec3 place = map_from_point * vec4(point, 1.0);
    float beyond = smoothstep(0.8, 1.0, max(length(place.xy), abs(place.z)));
    return max(textureLod(map, 0.5 + 0.5 * place, 0.0), beyond);
}

float sunlit_share(vec3 point, vec3 normal, vec3 toward) {
#ifndef SHADOWS
    return 1.0;
#else
    // Stepping off the surface by a texel or two, and by what the depth buffer cannot resolve,
    // keeps it from shading itself.
    float clearance = 1.6 * frame.shadow_texel + 4e-6 * dot(point, point) / frame.scale;
    point += (normal + 0.5 * toward) * clearance;
    float lit = mix(
        lit_in(old_shadows, frame.old_shadow, point),
        lit_in(new_shadows, frame.new_shadow, point),
        frame.shadow_blend);
#ifdef MOVING_SHADOWS
    mat4x3 zoomed = mat4x3(frame.new_shadow[0], frame.new_shadow[1], frame.new_shadow[2], vec3(0.0, 0.0, frame.new_shadow[3].z));
    for (int column = 0; column < 3; column++) zoomed[column].xy *= MOVING_SHADOW_ZOOM;
    lit = min(lit, lit_in(moving_shadows, zoomed, point));
#endif
    // The strength is negative while the maps are the moon's.
    return mix(1.0, lit, max((toward == frame.sun ? 1.0 : -1.0) * frame.shadow_strength, 0.0));
#endif
}
