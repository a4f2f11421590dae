#version 460
// Darkens the picture where depth breaks, as an ink outline.

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 1, binding = 0) uniform sampler2D source;
layout(set = 1, binding = 1) uniform sampler2D depth;
layout(set = 1, binding = 2, rgba16f) uniform writeonly image2D target;

layout(push_constant) uniform Constants { float strength; };

// Outlines fade out beyond this reversed depth, which keeps them off the horizon.
const float FAR_DEPTH = 0.03;

float depth_at(ivec2 pixel) {
    return texelFetch(depth, clamp(pixel, ivec2(0), imageSize(target) - 1), 0).r;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(target)))) return;
    // Depth is linear across the screen on any plane, so only edges bend it.
    float around = depth_at(pixel + ivec2(1, 0)) + depth_at(pixel - ivec2(1, 0))
        + depth_at(pixel + ivec2(0, 1)) + depth_at(pixel - ivec2(0, 1));
    float bend = (around - 4.0 * depth_at(pixel)) / max(around, FAR_DEPTH);
    float ink = strength * smoothstep(0.015, 0.05, bend);
    imageStore(target, pixel, texelFetch(source, pixel, 0) * (1.0 - ink));
}
