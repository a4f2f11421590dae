#ifndef FIRE_HASH
#define FIRE_HASH

// Four even numbers in [0, 1) for each key.
vec4 hash(uvec3 key) {
    uint mixed = key.x * 0x9e3779b1u ^ key.y * 0x85ebca6bu ^ key.z * 0xc2b2ae35u;
    uvec4 bits = uvec4(mixed) + uvec4(0x68bc21ebu, 0x02e5be93u, 0x967a889bu, 0x368cc8b7u);
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return vec4((bits ^ bits >> 16) >> 8) / 16777216.0;
}

#endif
