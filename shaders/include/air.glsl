// What lies between the eye and a surface: haze, the flat world's fog, and clouds.

#include "clouds.glsl"
#include "sky_table.glsl"

uniform sampler2D sky_table;
uniform sampler2D cloud_view;

const float HAZE_OVERHEAD = 0.075;
const float FOG_START = 0.62;

// The colour of the air along a ray, and how much of space it hides.
vec4 air_along(vec3 direction) {
    return textureLod(sky_table, table_from_direction(direction), 0.0);
}

// Premultiplied.
vec4 clouds_on_screen() {
#ifdef CLOUDS
    return textureLod(cloud_view, gl_FragCoord.xy * frame.pixel, 0.0);
#else
    return vec4(0.0);
#endif
}

// `exposure` is the sky light at the surface. The air in a cave is not lit.
vec3 through_air(vec3 color, vec3 point, Place place, float exposure) {
    float distance = length(point);
    vec3 direction = point / distance;
    vec4 air = air_along(direction);
    air.rgb *= max(exposure, frame.outdoors);

    // The path through the haze is the whole distance, or the slant out of it if that is shorter.
    float slant = frame.haze_height / (max(-dot(direction, place.up), 0.0) + frame.haze_slant);
    float path = distance * slant / (distance + slant) / (frame.haze_height + max(place.altitude, 0.0));
    color = mix(color, air.rgb, 1.0 - exp(-HAZE_OVERHEAD * path));

    // Opaque at the view distance, so that chunks arrive unseen.
    float fog = smoothstep(FOG_START, 1.0, length(point.xy) * frame.fog_density);
    color = mix(color, air.rgb * air.a, fog);
#ifdef CLOUDS
    vec2 stretch = cloud_stretch(direction);
    float passed = clamp((distance - stretch.x) / max(stretch.y - stretch.x, 1e-3), 0.0, 1.0);
    vec4 clouds = clouds_on_screen() * max(passed * (2.0 - passed), fog);
    color = color * (1.0 - clouds.a) + clouds.rgb;
#endif
    return color;
}
