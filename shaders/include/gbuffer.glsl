// The only file that knows how the G-buffer is packed: two RGBA8 targets and depth.
//
//   0: colour as the tiles store it, with ambient occlusion multiplied in; finish
//   1: octahedral normal; sky light; block light

#include "octahedron.glsl"

struct Surface {
    vec3 color;
    vec3 normal;
    vec2 light;  // sky and block, from 0 to 1
    int finish;
};

#ifdef WRITES_GBUFFER
layout(location = 0) out vec4 color_and_finish;
layout(location = 1) out vec4 normal_and_light;

void write_surface(Surface surface) {
    color_and_finish = vec4(surface.color, float(surface.finish) / 255.0);
    normal_and_light = vec4(square_from_direction(surface.normal), surface.light);
}
#else
uniform sampler2D gbuffer_color;
uniform sampler2D gbuffer_normal;
uniform sampler2D gbuffer_depth;

// 1 where there is sky.
float depth_at(ivec2 pixel) {
    return texelFetch(gbuffer_depth, pixel, 0).r;
}

Surface surface_at(ivec2 pixel) {
    vec4 first = texelFetch(gbuffer_color, pixel, 0), second = texelFetch(gbuffer_normal, pixel, 0);
    return Surface(first.rgb, direction_from_square(second.xy), second.zw, int(first.a * 255.0 + 0.5));
}
#endif
