// The texels of an image of any format, as the frame graph copied them out.

// What a channel's bits mean.
const uint UNORM = 0;
const uint SNORM = 1;
const uint UINT = 2;
const uint SINT = 3;
const uint SFLOAT = 4;
const uint UFLOAT = 5;
const uint SHARED_EXPONENT = 6;

layout(set = 1, binding = 0) readonly buffer Texels { uint words[]; } texels;

layout(set = 1, binding = 1) buffer Findings {
    // As `sortable` gives them, the first inverted, so that both rise from 0.
    uint least;
    uint most;
    // The texels that hold NaN or infinity.
    uint unreal;
    // The probed texel: integers as they are, and else the bits of floats.
    uvec4 probed;
} findings;

layout(push_constant) uniform Constants {
    // Of each channel in its texel, in bits. One that the format lacks has no width.
    uvec4 shifts;
    uvec4 widths;
    // Whether each channel is looked at.
    uvec4 shown;
    uvec2 size;
    uint first_texel;
    uint texel_bytes;
    // Where the picture's corner lies, in texels.
    vec2 corner;
    // The values that show as black and as white.
    vec2 range;
    uvec2 probe;
    float texels_per_pixel;
    uint kind;
    uint fits_range;
    uint encodes_srgb;
};

uint bits_at(uvec2 texel, uint shift, uint width) {
    uint byte = (first_texel + texel.y * size.x + texel.x) * texel_bytes;
    uint bit = byte % 4 * 8 + shift;
    return bitfieldExtract(texels.words[byte / 4 + bit / 32], int(bit % 32), int(width));
}

int with_sign(uint bits, uint width) {
    return bitfieldExtract(int(bits), 0, int(width));
}

float value_at(uvec2 texel, uint channel) {
    uint width = widths[channel];
    if (width == 0) return 0.0;
    uint bits = bits_at(texel, shifts[channel], width);
    switch (kind) {
    case UNORM: return float(bits) / float(~0u >> (32 - width));
    case SNORM: return max(float(with_sign(bits, width)) / float(~0u >> (33 - width)), -1.0);
    case UINT: return float(bits);
    case SINT: return float(with_sign(bits, width));
    case SFLOAT: return width == 32 ? uintBitsToFloat(bits) : unpackHalf2x16(bits).x;
    case UFLOAT: return unpackHalf2x16(bits << (15 - width)).x;
    default: return ldexp(float(bits), int(bits_at(texel, 27, 5)) - 24);
    }
}

// It asks the bits, since a compiler may assume that no float is NaN.
bool is_real(float value) {
    return (floatBitsToUint(value) & 0x7f800000u) != 0x7f800000u;
}

// Numbers that are in the order of the floats.
uint sortable(float value) {
    uint bits = floatBitsToUint(value);
    return bits >= 0x80000000u ? ~bits : bits | 0x80000000u;
}

float from_sortable(uint key) {
    return uintBitsToFloat(key >= 0x80000000u ? key & 0x7fffffffu : ~key);
}
