// The buffer that impostors and specks are drawn into.
//
// It opens with a word for each tile, which is set if anything is drawn there. Then each texel of
// a shadow cascade has one word, and each pixel of the camera three. Every word holds the depth
// above 14 bits of the surface, so atomicMax keeps the nearest surface whatever the order.
#ifndef CROWD_CANVAS
#define CROWD_CANVAS

#include <bunraku/frame.glsl>

// As in `src/draw/canvas.rs`.
const uint TILE = 32;
const uint SURFACE_BITS = 14;
const uint SURFACE_MASK = (1u << SURFACE_BITS) - 1;

layout(constant_id = 0) const bool FOR_SHADOW = false;

uvec2 canvas_size() {
    return uvec2(FOR_SHADOW ? vec2(frame.shadow_map_size) : frame.size);
}

uvec2 tile_counts() {
    return (canvas_size() + TILE - 1) / TILE;
}

uint tile_word(uvec2 pixel) {
    return pixel.y / TILE * tile_counts().x + pixel.x / TILE;
}

uint pixel_word(uvec2 pixel) {
    return tile_counts().x * tile_counts().y + (pixel.y * canvas_size().x + pixel.x) * (FOR_SHADOW ? 1 : 3);
}

// A perspective depth keeps five bits of its exponent and thirteen of its fraction.
const uint LEAST_DEPTH_BITS = 95u << 23;
const float NEAREST_DEPTH = 0.999999;

uint pack_depth(float depth) {
    depth = clamp(depth, uintBitsToFloat(LEAST_DEPTH_BITS), NEAREST_DEPTH);
    bool is_linear = FOR_SHADOW || frame.perspective == 0.0;
    uint bits = is_linear ? uint(depth * 268435456.0) : floatBitsToUint(depth) - LEAST_DEPTH_BITS;
    return (bits << 4) & ~SURFACE_MASK;
}

float unpack_depth(uint word) {
    uint bits = ((word & ~SURFACE_MASK) | (SURFACE_MASK >> 1)) >> 4;
    bool is_linear = FOR_SHADOW || frame.perspective == 0.0;
    return is_linear ? float(bits) / 268435456.0 : uintBitsToFloat(bits + LEAST_DEPTH_BITS);
}

// The octahedral map about +Y, between directions and the square from -1 to 1.
vec2 fold_direction(vec3 direction) {
    vec2 square = direction.xz / max(abs(direction.x) + abs(direction.y) + abs(direction.z), 1e-37);
    vec2 sides = mix(vec2(1.0), vec2(-1.0), lessThan(square, vec2(0.0)));
    return direction.y < 0.0 ? (1.0 - abs(square.yx)) * sides : square;
}

// The result does not have unit length.
vec3 unfold_direction(vec2 square) {
    float y = 1.0 - abs(square.x) - abs(square.y);
    square += min(y, 0.0) * mix(vec2(1.0), vec2(-1.0), lessThan(square, vec2(0.0)));
    return vec3(square.x, y, square.y);
}

// Two fractions in seven bits each.
uint pack_pair(vec2 pair) {
    uvec2 steps = uvec2(clamp(pair, 0.0, 1.0) * 127.0 + 0.5);
    return steps.x | steps.y << 7;
}

vec2 unpack_pair(uint bits) {
    return vec2(uvec2(bits, bits >> 7) & 127u) / 127.0;
}

uint pack_normal(vec3 normal) {
    return pack_pair(0.5 * fold_direction(normal) + 0.5);
}

vec3 unpack_normal(uint bits) {
    return unfold_direction(2.0 * unpack_pair(bits) - 1.0);
}

#endif
