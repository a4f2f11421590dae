#version 460
// Hides the camera's far members that lie behind what this frame has drawn, and counts the others.
#include "bounds.glsl"

layout(local_size_x = CHUNK) in;

layout(set = 1, binding = 2) buffer Verdicts { uint at[]; } verdicts;
layout(set = 1, binding = 3) buffer Counters { uint at[]; } counters;
layout(set = 1, binding = 4) uniform sampler2D pyramid;

// As in `src/draw/occlusion.rs`: a texel of the first mip covers 2^BLOCK_SHIFT pixels a side.
const int BLOCK_SHIFT = 2;
const int MIPS = 6;

bool is_occluded(Footprint seen) {
    ivec2 first = ivec2(seen.first), last = ivec2(seen.last);
    // The finest mip in which it lies within 3x3 texels.
    int mip = max(findMSB(max(last.x - first.x, last.y - first.y)) - BLOCK_SHIFT, 0);
    if (mip >= MIPS) return false;
    first >>= mip + BLOCK_SHIFT;
    last >>= mip + BLOCK_SHIFT;
    for (ivec2 texel = first; texel.y <= last.y;) {
        if (texelFetch(pyramid, texel, mip).r <= seen.depth) return false;
        texel = texel.x < last.x ? ivec2(texel.x + 1, texel.y) : ivec2(first.x, texel.y + 1);
    }
    return true;
}

void main() {
    uint rank = gl_GlobalInvocationID.x;
    uint verdict = verdicts.at[rank], level = level_in(verdict, 0);
    // A speck costs less to draw than to test.
    if (level >= SPECK) return;
    Member member = members.at[index_of(rank)];
    Footprint seen = footprint(member_box(member, member_fade(member, clock()) < 1.0), 0);
    if (seen.depth < 1.0 && is_occluded(seen)) {
        verdicts.at[rank] = verdict | HIDDEN;
    } else {
        atomicAdd(counters.at[counter_of(0, level, gl_WorkGroupID.x)], 1);
    }
}
