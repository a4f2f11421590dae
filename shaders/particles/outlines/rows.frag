#version 460
// Finds the nearest edge in the pixel's row: its mark, with its distance above that.
#include "outline.glsl"

layout(set = 1, binding = 4) uniform usampler2D edges;

layout(location = 0) flat in uint index;
layout(location = 0) out uint target;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    // An outline is never drawn on its own model, so there the edges of others come first.
    uint own = word_at(marks, pixel), best = ~0u;
    for (int x = -reach; x <= reach; x++) {
        uint mark = word_at(edges, pixel + ivec2(x, 0));
        if (mark != 0) best = min(best, mark | uint(abs(x)) << 16 | uint(mark == own) << 31);
    }
    target = best == ~0u ? 0 : best & 0x7fffffffu;
}
