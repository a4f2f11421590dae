#version 460
// Writes a draw record for each view that sees a part, and one for each sorted blended part.
#include "tables.glsl"

layout(local_size_x = 64) in;

layout(set = 1, binding = 3) readonly buffer Leases { Lease at[]; } leases;
layout(set = 1, binding = 4) readonly buffer Verdicts { uvec2 at[]; } verdicts;
layout(set = 1, binding = 5) readonly buffer Members { uint at[]; } members;
layout(set = 1, binding = 6) readonly buffer MembersBefore { uint at[]; } members_before;
layout(set = 1, binding = 7) readonly buffer Spans { uvec2 at[]; } spans;
layout(set = 1, binding = 8) readonly buffer Blended { uint at[]; } blended;
layout(set = 1, binding = 9) writeonly buffer Records { DrawRecord at[]; } records;

uint record_index(uint view, uint bucket, uint rank) {
    uint word = member_word(view, bucket, rank);
    uint earlier = members_before.at[word] + bitCount(members.at[word] & ((1u << (rank % 32)) - 1));
    return spans.at[view * sizes.bucket_count + bucket].x + earlier;
}

void main() {
    uint thread = gl_GlobalInvocationID.x;
    if (thread >= sizes.blended_count + sizes.part_count) return;
    bool is_sorted = thread < sizes.blended_count;
    uint index = thread - sizes.blended_count;
    if (is_sorted) index = blended.at[thread];
    uvec2 verdict = verdicts.at[index];
    if (finest_level(verdict) == HIDDEN) return;

    Part part = parts.at[index];
    DrawRecord record = draw_record(part, leases.at[part.lease].offset);
    if (is_sorted) {
        records.at[thread] = record;
        return;
    }
    uint rank = index - batches.at[part.batch].first_part;
    for (uint view = first_bucketed_view(part.batch); view < sizes.view_count; view++) {
        uint level = level_in(verdict, view);
        if (level == HIDDEN) continue;
        uint bucket = bucket_of(part.batch, level, (verdict.y & VERDICT_POOLED) != 0);
        records.at[record_index(view, bucket, rank)] = record;
    }
}
