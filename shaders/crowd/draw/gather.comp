#version 460
// Fills one list. A thread goes through its chunk in order, so the list is the same on every run.
#include "crowd.glsl"

layout(local_size_x = 32) in;

layout(set = 1, binding = 2) readonly buffer Counters { uint at[]; } counters;
layout(set = 1, binding = 3) readonly buffer Places { uint at[]; } places;
layout(set = 1, binding = 4) readonly buffer Verdicts { uint at[]; } verdicts;
layout(set = 1, binding = 5) writeonly buffer Entries { uint at[]; } entries;

layout(push_constant) uniform Constants { uint list; };

void main() {
    uint chunk = gl_GlobalInvocationID.x;
    if (chunk >= crowd.chunk_count) return;
    uint left = 0;
    uvec4 next[2];
    for (uint level = 0; level < LEVELS; level++) {
        left += counters.at[counter_of(list, level, chunk)];
        next[level / 4][level % 4] = places.at[counter_of(0, level, chunk)];
    }
    uint first = index_of(chunk * CHUNK), stride = index_of(1) - index_of(0);
    for (uint i = 0; left > 0 && i < CHUNK; i++) {
        uint verdict = verdicts.at[chunk * CHUNK + i], level = level_in(verdict, list);
        if (level == HIDDEN) continue;
        // Selects instead of indexing, which keeps `next` in registers.
        uvec4 low = uvec4(equal(uvec4(level), uvec4(0, 1, 2, 3)));
        uvec4 high = uvec4(equal(uvec4(level), uvec4(4, 5, 6, 7)));
        uvec4 place = low * next[0] + high * next[1];
        entries.at[place.x + place.y + place.z + place.w] = (first + i * stride) | (verdict & ~INDEX_MASK);
        next[0] += low;
        next[1] += high;
        left--;
    }
}
