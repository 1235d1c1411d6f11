// What lies between the eye and a surface: haze and clouds.

#include "clouds.glsl"
#include "daylight.glsl"
#include "sky_table.glsl"

// From backdrop.frag.
uniform sampler2D haze_view;
uniform sampler2D cloud_view;

// How much of the air's colour lies in front of a point, and how far into the cloud layer it is.
vec2 air_before(vec3 point, Place place, float sun_height) {
    float distance = length(point);
    // The path through the haze is the whole distance, or the slant out of it if that is shorter.
    // Nearby it is shorter still, which keeps the foreground crisp.
    float slant = frame.haze_height / (max(-dot(point, place.up) / distance, 0.0) + frame.haze_slant);
    float path = distance * slant / (distance + slant + frame.haze_height);
    float thickness = frame.haze_depth * path / (frame.haze_height + max(place.altitude, 0.0));
    thickness *= 1.0 + 5.0 * on_terminator(sun_height);
    vec2 air = vec2(thickness / (thickness + 1.0), 0.0);
#ifdef CLOUDS_AHEAD
    air.y = (distance - cloud_stretch(point / distance).x) / (frame.cloud_top - frame.cloud_base);
#endif
    return air;
}

vec4 haze_at(vec2 screen) {
    return textureLod(haze_view, screen, 0.0);
}

// `exposure` is the sky light at the surface. The air in a cave is not lit.
vec3 through_air(vec3 color, vec2 air, vec4 haze, vec2 screen, float exposure) {
    color = mix(color, haze.rgb * max(exposure, frame.outdoors), air.x);
#ifdef CLOUDS_AHEAD
    float passed = smoothstep(0.55 * haze.a, 1.25 * haze.a + 0.3, air.y) * frame.cloud_veil;
    vec4 clouds = textureLod(cloud_view, screen, 0.0) * passed;
    color = color * (1.0 - clouds.a) + clouds.rgb;
#endif
    return color;
}
