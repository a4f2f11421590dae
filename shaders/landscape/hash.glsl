#ifndef LANDSCAPE_HASH
#define LANDSCAPE_HASH

uint scramble(uint bits) {
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    return bits ^ (bits >> 16);
}

// Two fine and four coarse numbers from 0 to 1.
vec2 random2(uint seed) {
    return vec2((uvec2(scramble(seed)) >> uvec2(0, 16)) & 0xffffu) / 65536.0;
}

vec4 random4(uint seed) {
    return vec4((uvec4(scramble(seed)) >> uvec4(0, 8, 16, 24)) & 0xffu) / 256.0;
}

#endif
