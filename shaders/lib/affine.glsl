// Affine transforms, stored as the three rows of a 3x4 matrix.
#ifndef BUNRAKU_AFFINE
#define BUNRAKU_AFFINE

struct Affine {
    vec4 x;
    vec4 y;
    vec4 z;
};

vec3 transform_point(Affine m, vec3 point) {
    vec4 p = vec4(point, 1.0);
    return vec3(dot(m.x, p), dot(m.y, p), dot(m.z, p));
}

vec3 transform_vector(Affine m, vec3 v) {
    return vec3(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v));
}

// -1 for a transform that mirrors, else 1.
float handedness(Affine m) {
    return dot(m.x.xyz, cross(m.y.xyz, m.z.xyz)) < 0.0 ? -1.0 : 1.0;
}

// By the inverse transpose, up to a positive factor.
vec3 transform_normal(Affine m, vec3 n) {
    vec3 x = m.x.xyz, y = m.y.xyz, z = m.z.xyz;
    return vec3(dot(cross(y, z), n), dot(cross(z, x), n), dot(cross(x, y), n)) * handedness(m);
}

vec4 transform_tangent(Affine m, vec4 tangent) {
    return vec4(transform_vector(m, tangent.xyz), tangent.w * handedness(m));
}

// The half size of the axis-aligned box around a transformed box.
vec3 transform_extent(Affine m, vec3 extent) {
    return transform_vector(Affine(abs(m.x), abs(m.y), abs(m.z)), extent);
}

vec3 translation(Affine m) {
    return vec3(m.x.w, m.y.w, m.z.w);
}

// The length of the longest transformed axis.
float largest_scale(Affine m) {
    vec3 squares = m.x.xyz * m.x.xyz + m.y.xyz * m.y.xyz + m.z.xyz * m.z.xyz;
    return sqrt(max(squares.x, max(squares.y, squares.z)));
}

vec4 row_times(vec4 row, Affine m) {
    return row.x * m.x + row.y * m.y + row.z * m.z + vec4(0.0, 0.0, 0.0, row.w);
}

// `inner` applies first.
Affine compose(Affine outer, Affine inner) {
    return Affine(row_times(outer.x, inner), row_times(outer.y, inner), row_times(outer.z, inner));
}

// Zero stays zero, where `normalize` would give NaN.
vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-37));
}

#endif
