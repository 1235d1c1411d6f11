// What lies between the eye and a surface: haze, the flat world's fog, and clouds.

#include "clouds.glsl"
#include "daylight.glsl"

// From backdrop.frag.
uniform sampler2D haze_view;
uniform sampler2D cloud_view;

const float HAZE_OVERHEAD = 0.075;
const float FOG_START = 0.62;

// How much of the air's colour, and how much of the clouds along its ray, lie in front of a point.
vec2 air_shares(vec3 point, Place place, float sun_height) {
    float distance = length(point);
    // The path through the haze is the whole distance, or the slant out of it if that is shorter.
    // Nearby it is shorter still, which keeps the foreground crisp.
    float slant = frame.haze_height / (max(-dot(point, place.up) / distance, 0.0) + frame.haze_slant);
    float path = distance * slant / (distance + slant + frame.haze_height);
    float thickness = HAZE_OVERHEAD * path / (frame.haze_height + max(place.altitude, 0.0));
    thickness *= 1.0 + 3.5 * on_terminator(sun_height);
    vec2 shares = vec2(thickness / (thickness + 1.0), 0.0);
#ifdef CLOUDS_AHEAD
    vec2 stretch = cloud_stretch(point / distance);
    float passed = clamp((distance - stretch.x) / max(stretch.y - stretch.x, 1e-3), 0.0, 1.0);
    shares.y = passed * (2.0 - passed) * frame.cloud_veil;
#endif
#ifdef FOG
    // Opaque at the view distance, so that chunks arrive unseen.
    shares = mix(shares, vec2(1.0), smoothstep(FOG_START, 1.0, length(point.xy) * frame.fog_density));
#endif
    return shares;
}

vec3 haze_at(vec2 screen) {
    return textureLod(haze_view, screen, 0.0).rgb;
}

// `exposure` is the sky light at the surface. The air in a cave is not lit.
vec3 through_air(vec3 color, vec2 shares, vec3 haze, vec2 screen, float exposure) {
    color = mix(color, haze * max(exposure, frame.outdoors), shares.x);
#ifdef CLOUDS_AHEAD
    vec4 clouds = textureLod(cloud_view, screen, 0.0) * shares.y;
    color = color * (1.0 - clouds.a) + clouds.rgb;
#endif
    return color;
}
