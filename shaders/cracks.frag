// The tile's alpha says how early each texel breaks. The result multiplies the scene, doubled, so
// a crack has a dark line and a pale lip in any light.

uniform sampler2DArray tiles;
uniform vec2 stage;  // the tile, and the share that is dug

in vec2 texel;
out vec4 result;

void main() {
    ivec2 size = textureSize(tiles, 0).xy;
    ivec2 at = clamp(ivec2(vec2(texel.x, 1.0 - texel.y) * vec2(size)), ivec2(0), size - 1);
    vec4 tile = texelFetch(tiles, ivec3(at, stage.x), 0);
    if (tile.a <= 1.0 - stage.y) discard;
#ifdef HDR
    result = vec4(tile.g < 0.5 ? vec3(0.08) : vec3(0.85), 1.0);
#else
    result = vec4(tile.g < 0.5 ? vec3(0.21) : vec3(0.63), 1.0);
#endif
}
