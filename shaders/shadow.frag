// Only depth is written. Leaves cast their cut-out shape.

uniform sampler2DArray tiles;

in vec3 texel;

void main() {
#ifdef CUTOUT
    if (textureLod(tiles, texel, 0.0).a < CUTOUT_ALPHA) discard;
#endif
}
