// The atlas. A tile is its first texel and its size, and its rows follow each other.
#ifndef SPRITES_TEXELS
#define SPRITES_TEXELS

const uint LIT = 1;
const uint HAZY = 2;
const uint CASTS = 4;

// The highest byte of a texel is this if no palette swaps it, 0 if it is empty, and else its place
// in a palette.
const uint UNSWAPPED = 255;

layout(set = 1, binding = 2) readonly buffer Texels { uint at[]; } texels;

ivec2 size_of(uint size) {
    return ivec2(size & 0xffff, size >> 16);
}

// 0 outside the tile.
uint texel_at(uvec2 tile, ivec2 at) {
    ivec2 size = size_of(tile.y), inside = clamp(at, ivec2(0), size - 1);
    uint texel = texels.at[tile.x + uint(inside.y * size.x + inside.x)];
    return inside == at ? texel : 0;
}

#endif
