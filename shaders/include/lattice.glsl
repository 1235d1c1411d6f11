// The twin of planet/lattice.py: from a place in a chunk to a point, and the directions there.

#include "placement.glsl"

// A chunk's placement, up to 4,096 columns a side, is the face's axes and then its first column.
// Beyond that, and in a flat world, 32-bit floats cannot follow the warp. The columns are then the
// chunk's four corners at sea level, measured from frame.anchor and shared exactly with neighbours.
// Either way, w is the dryness at those corners.

struct Site {
    vec3 point;
    mat3 axes;  // the normals of +i, +j and up
    float dryness;
};

vec4 corner_shares(vec3 place) {
    vec2 t = place.xy / float(CHUNK), s = 1.0 - t;
    return vec4(s.x * s.y, t.x * s.y, t.x * t.y, s.x * t.y);
}

Site warped_site(mat4 placement, vec3 place) {
    vec2 a = (placement[3].xy + place.xy) * (2.0 / frame.size) - 1.0;
    vec2 u = a * inversesqrt(1.0 + WARP * (1.0 - a * a));
    vec3 outward = placement[0].xyz, along_i = placement[1].xyz, along_j = placement[2].xyz;
    vec3 up = normalize(outward + u.x * along_i + u.y * along_j);
    float radius = frame.radius * exp((place.z - float(SEA_LEVEL)) * frame.growth);
    mat3 axes = mat3(normalize(along_i - u.x * outward), normalize(along_j - u.y * outward), up);
    return Site(up * radius + frame.anchor, axes, (placement * corner_shares(place)).w);
}

Site interpolated_site(mat4 placement, vec3 place) {
    vec4 ground = placement * corner_shares(place);
    vec3 up = frame.anchor_up + ground.xyz * frame.curvature;
    // The start of the series for exp, whose own rounding would be metres here.
    float rise = place.z - float(SEA_LEVEL), bend = rise * frame.growth;
    float altitude = rise * frame.sea_thickness * (1.0 + bend * (0.5 + bend / 6.0));
    vec3 along_i = normalize(cross(placement[3].xyz - placement[0].xyz, up));
    vec3 along_j = normalize(cross(up, placement[1].xyz - placement[0].xyz));
    return Site(ground.xyz + up * altitude + frame.anchor, mat3(along_i, along_j, up), ground.w);
}

// `place` is (i, j, layer) from the chunk's first column.
Site site_at(vec3 place) {
#ifdef WARPED
    return warped_site(placement_in(mesh_slot()), place);
#else
    return interpolated_site(placement_in(mesh_slot()), place);
#endif
}

vec3 normal_of(mat3 axes, uint side) {
    if (side >= uint(WALLS)) return side == uint(BOTTOM) ? -axes[2] : axes[2];
    return ((side & 1u) == 0u ? axes[0] : axes[1]) * (side < 2u ? 1.0 : -1.0);
}
