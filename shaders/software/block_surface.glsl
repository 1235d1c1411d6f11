// How a chunk's quad hands on its surface: lit at its corners.
#include "fused.glsl"

#ifdef FRAGMENT

in vec4 light;
in vec3 haze;

void put_block(vec3 color, float finish, float submerged) {
    vec3 albedo = linear_from_encoded(color);
    float gain = finish == float(GLOWING) ? glow_gain(albedo) : 1.0;
    result = packed_color(roughly_tone_mapped(greyed(albedo, light.a) * light.rgb * gain + haze), finish);
}

#else

out vec4 light;  // as much as gets through the air, and then how dim it is
out vec3 haze;

void pass_block(Surface surface, vec3 point, float submerged) {
    Place place = place_of(point);
    Daylight day = daylight_at(place);
    light.rgb = light_on(surface, point, place, day, open_share(point, place, day, surface.light.x));
    light = surface.finish == GLOWING ? vec4(1.0, 1.0, 1.0, 0.0) : vec4(light.rgb, dimness_in(light.rgb));
    vec2 air = air_before(point, place, day.sun_height);
    light.rgb *= mix(vec3(1.0), linear_from_encoded(SUBMERGED_TINT), submerged) * (1.0 - air.x);
    haze = through_air(vec3(0.0), air, vec4(haze_toward(point), 0.0), vec2(0.0), surface.light.x);
}

#endif
