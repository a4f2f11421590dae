#ifndef EFFECTS_SCREEN
#define EFFECTS_SCREEN

#include <bunraku/frame.glsl>

// Beyond all that a camera draws, for the sky's depth of 0.
const float LEAST_DEPTH = 1e-9;

// The corners of two triangles that make the unit square.
vec2 quad_corner(uint vertex) {
    return vec2((uvec2(0x32, 0x2c) >> (vertex % 6)) & 1u);
}

// The position that a depth image holds at a pixel, or at the nearest one within it.
vec3 position_at(sampler2D depths, ivec2 pixel) {
    float depth = texelFetch(depths, clamp(pixel, ivec2(0), ivec2(frame.size) - 1), 0).r;
    return unproject((vec2(pixel) + 0.5) * frame.inverse_size, max(depth, LEAST_DEPTH));
}

#endif
