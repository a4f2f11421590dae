#version 460
// One mip of the depth pyramid: the farthest depth of each block of the image before it.

layout(local_size_x = 8, local_size_y = 8) in;

// The side of a block, in groups of 2x2 texels.
layout(constant_id = 0) const int QUADS = 1;

layout(set = 1, binding = 0) uniform sampler2D source;
layout(set = 1, binding = 1, r32f) writeonly uniform image2D target;

layout(push_constant) uniform Constants { vec2 source_texel; };

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(block, imageSize(target)))) return;
    vec4 farthest = vec4(1.0);
    for (int quad = 0; quad < QUADS * QUADS; quad++) {
        vec2 corner = vec2(2 * (QUADS * block + ivec2(quad % QUADS, quad / QUADS)) + 1);
        farthest = min(farthest, textureGather(source, corner * source_texel));
    }
    imageStore(target, block, vec4(min(min(farthest.x, farthest.y), min(farthest.z, farthest.w))));
}
