// The baked terrain: a layer for each ring, and one for the floor under mist and drifting leaves.
// A texel holds the height, its slopes along X and Z, and a tone from about -1 (bare) to 1 (grown).
#ifndef LANDSCAPE_RINGS
#define LANDSCAPE_RINGS

#include <bunraku/frame.glsl>

layout(set = 1, binding = 0) uniform sampler2DArray rings;

// Vulkan does not promise to filter 32-bit floats, so these two do it themselves.
// `place` is a texture coordinate and a layer.
vec4 ground_at(vec3 place) {
    vec2 side = vec2(textureSize(rings, 0).xy);
    vec2 at = clamp(place.xy * side - 0.5, vec2(0.0), side - 1.0), low = min(floor(at), side - 2.0), t = at - low;
    ivec3 texel = ivec3(low, place.z);
    vec4 near = mix(texelFetch(rings, texel, 0), texelFetch(rings, texel + ivec3(1, 0, 0), 0), t.x);
    vec4 far = mix(texelFetch(rings, texel + ivec3(0, 1, 0), 0), texelFetch(rings, texel + ivec3(1, 1, 0), 0), t.x);
    return mix(near, far, t.y);
}

float height_at(vec3 place) {
    vec2 side = vec2(textureSize(rings, 0).xy);
    vec2 at = place.xy * side - 0.5, low = floor(at), t = at - low;
    vec4 heights = textureGather(rings, vec3((low + 1.0) / side, place.z));
    vec2 rows = mix(heights.wx, heights.zy, t.x);
    return mix(rows.x, rows.y, t.y);
}

float above_camera(float height) {
    return (height - frame.camera_high.y) - frame.camera_low.y;
}

vec3 normal_of_slope(vec2 slope) {
    return normalize(vec3(-slope.x, 1.0, -slope.y));
}

#endif
