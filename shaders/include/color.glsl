// Between linear light and the screen's encoding. The curves are cheap fits to a gamma of 2.2.

vec3 linear_from_encoded(vec3 color) {
    return color * color * (0.7 + 0.3 * color);
}

vec3 encoded_from_linear(vec3 color) {
    vec3 root = sqrt(max(color, 0.0));
    return root * (1.14 - 0.14 * root);
}

float luminance(vec3 color) {
    return dot(color, vec3(0.25, 0.65, 0.1));
}

// From 0 to 1, and unlike for neighbouring pixels.
float dither(vec2 pixel) {
    return fract(dot(pixel, vec2(0.7548777, 0.5698403)));
}

#ifdef FRAGMENT
// Leaves mid-tones as the tiles were painted, and rolls highlights off towards white.
vec3 tone_mapped(vec3 color) {
    color *= 1.12;
    color = encoded_from_linear(color * inversesqrt(1.0 + color * color));
    return color + (dither(gl_FragCoord.xy) - 0.5) / 255.0;
}

// What a lighting pass writes. Without an HDR target it maps the tones itself, and saves a pass.
vec3 for_scene_target(vec3 color) {
#ifdef HDR
    return color;
#else
    return tone_mapped(color);
#endif
}
#endif
