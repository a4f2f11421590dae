// The baked terrain: a layer for each ring, and one for the floor under mist and drifting leaves.
// A texel holds the height, its slopes along X and Z, and a tone from about -1 (bare) to 1 (grown).
#ifndef LANDSCAPE_RINGS
#define LANDSCAPE_RINGS

#include <bunraku/frame.glsl>

layout(set = 1, binding = 0) uniform sampler2DArray rings;

float above_camera(float height) {
    return (height - frame.camera_high.y) - frame.camera_low.y;
}

vec3 normal_of_slope(vec2 slope) {
    return normalize(vec3(-slope.x, 1.0, -slope.y));
}

#endif
