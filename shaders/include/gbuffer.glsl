// The only file that knows how the G-buffer is packed: two RGBA8 targets and depth.
//
//   0: colour as the tiles store it, with ambient occlusion multiplied in; finish
//      (far water has FAR_WATER plus its depth in quarter blocks, and counts as WATERY)
//   1: octahedral normal; sky light; block light

#include "octahedron.glsl"

struct Surface {
    vec3 color;
    vec3 normal;
    vec2 light;  // sky and block, from 0 to 1
    int finish;
};

vec4 packed_color(vec3 color, float finish) {
    return vec4(color, finish / 255.0);
}

#ifdef WRITES_GBUFFER

layout(location = 0) out vec4 color_and_finish;
layout(location = 1) out vec4 normal_and_light;

// `folded_normal` comes from square_from_direction, which a vertex shader can afford better.
void write_surface(vec3 color, float finish, vec2 folded_normal, vec2 light) {
    color_and_finish = packed_color(color, finish);
    normal_and_light = vec4(folded_normal, light);
}

#else
uniform sampler2D gbuffer_color;
uniform sampler2D gbuffer_normal;
uniform sampler2D gbuffer_depth;

// 1 where there is sky.
float depth_at(vec2 screen) {
    return textureLod(gbuffer_depth, screen, 0.0).r;
}

// Less than 0 for any other surface.
float far_water_depth_at(vec2 screen) {
    return (textureLod(gbuffer_color, screen, 0.0).a * 255.0 - float(FAR_WATER)) / 4.0;
}

Surface surface_at(vec2 screen) {
    vec4 first = textureLod(gbuffer_color, screen, 0.0), second = textureLod(gbuffer_normal, screen, 0.0);
    return Surface(first.rgb, direction_from_square(second.xy), second.zw, min(int(first.a * 255.0 + 0.5), WATERY));
}
#endif
