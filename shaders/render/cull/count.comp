#version 460
// For each bucket of each view: reserves draw records for its members, in the members' order.
// Atomics only choose where a bucket's records lie, so the drawing order is the same every time.
#include "tables.glsl"
#include "pool.glsl"

layout(local_size_x = 64) in;

layout(set = 1, binding = 3) buffer CounterBlock { Counters of; } counters;
layout(set = 1, binding = 4) buffer Pool { PoolState state; } pool;
layout(set = 1, binding = 5) readonly buffer Members { uint at[]; } members;
// For each word of `members`: the members of its bucket in earlier words.
layout(set = 1, binding = 6) writeonly buffer MembersBefore { uint at[]; } members_before;
// The first record and the number of records.
layout(set = 1, binding = 7) writeonly buffer Spans { uvec2 at[]; } spans;

void main() {
    uint bucket = gl_GlobalInvocationID.x, view = gl_GlobalInvocationID.y;
    if (bucket >= sizes.bucket_count) return;
    uint first = member_word(view, bucket, 0), count = 0;
    uint end = first + buckets.at[bucket].word_count;
    for (uint word = first; word < end; word++) {
        members_before.at[word] = count;
        count += bitCount(members.at[word]);
    }
    // The sorted blended parts own the first records.
    uint first_record = sizes.blended_count + atomicAdd(counters.of.records, count);
    spans.at[view * sizes.bucket_count + bucket] = uvec2(first_record, count);

    if (bucket == 0 && view == 0) {
        PoolState state = with_room_for(pool.state, counters.of.lacking);
        pool.state = PoolState(min(state.cursor + counters.of.leased, sizes.pool_capacity), state.generation);
    }
}
