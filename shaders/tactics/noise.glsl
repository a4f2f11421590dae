float hash(vec2 cell) {
    uvec2 bits = uvec2(ivec2(cell)) * uvec2(0x9e3779b1, 0x85ebca77);
    uint mixed = (bits.x ^ bits.y ^ bits.x >> 15) * 0xc2b2ae3d;
    return float((mixed ^ mixed >> 13) * 0x27d4eb2f >> 8) / 16777216.0;
}

// From 0 to 1.
float noise(vec2 point) {
    vec2 cell = floor(point), share = smoothstep(0.0, 1.0, point - cell);
    float upper = mix(hash(cell), hash(cell + vec2(1, 0)), share.x);
    return mix(upper, mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), share.x), share.y);
}
