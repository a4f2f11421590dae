// Smooth noise from 0 to 1, with one feature to a unit.

float hash(vec2 cell) {
    uvec2 bits = uvec2(ivec2(cell)) * uvec2(0x9e3779b1u, 0x85ebca77u);
    uint mixed = (bits.x ^ bits.y ^ (bits.x >> 15)) * 0xc2b2ae3du;
    return float(mixed >> 8) / 16777216.0;
}

float noise(vec2 point) {
    vec2 cell = floor(point), within = smoothstep(0.0, 1.0, fract(point));
    float near = mix(hash(cell), hash(cell + vec2(1.0, 0.0)), within.x);
    float far = mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), within.x);
    return mix(near, far, within.y);
}

const vec3 WET_SAND = vec3(0.33, 0.24, 0.14);
