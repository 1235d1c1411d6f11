// The clouds from far above, where their layer is as thin as a sheet and needs no march. That is
// cheap enough for every pixel, which keeps their edges crisp. The result is premultiplied.

#include "air.glsl"
#include "camera.glsl"
#include "fronts.glsl"

in vec2 screen;
out vec4 result;

void main() {
    vec3 direction = normalize(ray_through(screen));
    float thickness = frame.cloud_top - frame.cloud_base, altitude = frame.cloud_base + 0.3 * thickness;
    float distance = max(crossings(direction, altitude).x, 1.0);
    vec3 point = direction * distance;
    Place place = place_of(point);
    Daylight day = daylight_at(Place(place.up, 0.1 * altitude));

    vec4 field = clouds_over(point);
    float front = front_over(point, place);
    // The grain frays a front's edge.
    front *= 1.0 + 1.1 * field.y;
    float filling = smoothstep(0.0, 1.0, front), height = filled_in(field.xy, filling), blur = field.w * (1.0 - filling);
    // Where single clouds are too small to see, they make a veil as thick as their cover.
    float opacity = smoothstep(-0.55 * blur, 0.42 + 0.7 * blur, height);

    // Bright where tall, and on the side that faces the light.
    vec3 sideways = day.toward - place.up * dot(day.toward, place.up) + 0.3 * frame.cloud_ahead;
    float reach = max(0.3 * thickness, 0.004 * distance);
    float slope = filled_in(clouds_over(point + normalize(sideways) * reach).xy, filling) - height;
    float lit = clamp(0.5 + 0.65 * height + 0.5 * blur - 1.9 * slope, 0.0, 1.5);
    vec3 color = day.direct * lit + day.ambient * 0.85;
    // Storms are slate grey, so that they can be told from afar.
    color *= mix(vec3(1.0), vec3(0.36, 0.41, 0.52), smoothstep(1.2, 3.0, front));
    color = mix(color, air_along(direction).rgb, air_before(point, place, day.sun_height).x);

    // They end where the land does, so that the rim is air alone.
    float sink = -dot(direction, frame.up) + frame.horizon_rise;
    opacity *= smoothstep(0.0, 0.012 * (1.0 + frame.horizon_rise), sink) * frame.cloud_sheet * (2.0 - frame.cloud_sheet);
    // While they give way to the sheet, the marched clouds show through it.
    result = mix(textureLod(cloud_view, screen, 0.0), vec4(color, 1.0), opacity);
}
