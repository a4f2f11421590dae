// Unit vectors in 32 bits, by the octahedral map.
#ifndef BUNRAKU_PACKING
#define BUNRAKU_PACKING

vec2 signs(vec2 value) {
    return mix(vec2(1.0), vec2(-1.0), lessThan(value, vec2(0.0)));
}

// `direction` need not have unit length.
uint pack_direction(vec3 direction) {
    vec3 size = abs(direction);
    vec2 square = direction.xy / max(size.x + size.y + size.z, 1e-30);
    if (direction.z < 0.0) square = (1.0 - abs(square.yx)) * signs(square);
    return packSnorm2x16(square);
}

// The result is between 0.57 and 1 long.
vec3 unpack_direction(uint bits) {
    vec2 square = unpackSnorm2x16(bits);
    float z = 1.0 - abs(square.x) - abs(square.y);
    return vec3(square + min(z, 0.0) * signs(square), z);
}

// The lowest bit holds the handedness.
uint pack_tangent(vec4 tangent) {
    return (pack_direction(tangent.xyz) & ~1u) | uint(tangent.w < 0.0);
}

vec4 unpack_tangent(uint bits) {
    return vec4(unpack_direction(bits), (bits & 1u) != 0 ? -1.0 : 1.0);
}

#endif
