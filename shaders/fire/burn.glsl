// What all passes of the fires share: the frame's constants, the noise and the black body.
#ifndef FIRE_BURN
#define FIRE_BURN

#include <bunraku/frame.glsl>

layout(set = 1, binding = 0) uniform Burn {
    // The logarithm of a black body's XYZ, as a cubic in 1000 / kelvin.
    vec4 black_body[4];
    // The picture's tiles, and the rectangle of them that fires may cover.
    uvec2 tiles;
    uvec2 first_tile;
    uint covered_across;
    // The side of a tile in rays, and of a ray in pixels.
    uint tile_rays;
    uint ray_pixels;
    // 0 marches every step of each volume's box.
    uint skips;
} burn;

// It repeats once in each unit, with six features. `xyz` is a direction and `w` a level.
layout(set = 1, binding = 1) uniform sampler3D noise;

const float COOLEST = 700.0, HOTTEST = 6500.0;
// The radiance that a colour channel tends to.
const float CEILING = 6.0;
// Beyond all that a camera draws, for the sky's depth of 0.
const float LEAST_DEPTH = 1e-9;

// From -1 to 1.
vec4 noise_at(vec3 place) {
    return textureLod(noise, place, 0.0) * 2.0 - 1.0;
}

vec3 black_body_xyz(float kelvin) {
    float x = 1000.0 / clamp(kelvin, COOLEST, HOTTEST);
    return exp(((burn.black_body[3].xyz * x + burn.black_body[2].xyz) * x + burn.black_body[1].xyz) * x
        + burn.black_body[0].xyz);
}

vec3 rgb_from_xyz(vec3 xyz) {
    const mat3 SRGB = mat3(3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570);
    return max(SRGB * xyz, 0.0);
}

// As on film, each channel saturates by itself and much green spills into blue. So the hottest
// parts turn yellow and then pale under any tone curve.
vec3 expose(vec3 radiance) {
    radiance.b += 0.15 * max(radiance.g - 0.5, 0.0);
    return radiance / (1.0 + radiance / CEILING);
}

// The view depth of a value of the depth image.
float metres_deep(float depth) {
    vec4 position = frame.world_from_clip[2] * max(depth, LEAST_DEPTH) + frame.world_from_clip[3];
    return view_depth(position.xyz) / position.w;
}

// The corners of two triangles that make the unit square.
vec2 quad_corner(uint vertex) {
    return vec2((uvec2(0x32, 0x2c) >> (vertex % 6)) & 1u);
}

#endif
