#version 460
// Writes the draws: along y, a single-sided and a double-sided row of groups for each view,
// then a row of blended parts.
#include "tables.glsl"

layout(local_size_x = 64) in;

layout(set = 1, binding = 3) buffer CounterBlock { Counters of; } counters;
// The first bucket, and the number of buckets for the camera and for the other views.
layout(set = 1, binding = 4) readonly buffer Groups { uvec4 at[]; } groups;
layout(set = 1, binding = 5) readonly buffer Spans { uvec2 at[]; } spans;
layout(set = 1, binding = 6) readonly buffer Verdicts { uvec2 at[]; } verdicts;
// Parts, from far to near.
layout(set = 1, binding = 7) readonly buffer Blended { uint at[]; } blended;
layout(set = 1, binding = 8) writeonly buffer Commands { DrawCommand at[]; } commands;
layout(set = 1, binding = 9) writeonly buffer CommandCounts { uint at[]; } command_counts;
layout(set = 1, binding = 10) readonly buffer Members { uint at[]; } members;

const DrawCommand NO_DRAW = DrawCommand(0, 0, 0, 0, 0);

// `indices` are the first and the number within the bucket. `repeats` passes make this draw.
DrawCommand counted_draw(uint bucket, uvec2 indices, uvec2 span, uint repeats) {
    atomicAdd(counters.of.draws, repeats);
    atomicAdd(counters.of.triangles, indices.y / 3 * span.y * repeats);
    uint first_index = buckets.at[bucket].first_index + indices.x;
    return DrawCommand(indices.y, span.y, first_index, buckets.at[bucket].vertex_offset, span.x);
}

uvec2 indices_of_side(uint view, uint bucket, bool double_sided) {
    uint split = members.at[cut_open_word(view, bucket)] != 0 ? 0 : buckets.at[bucket].closed_indices;
    if (buckets.at[bucket].material_is_single_sided != 0) split = buckets.at[bucket].index_count;
    return double_sided ? uvec2(split, buckets.at[bucket].index_count - split) : uvec2(0, split);
}

// Packs the group's draws to the front, and zeroes the rest for devices that cannot read a count.
void write_group(uint row, uint index) {
    uvec2 group = row < 2 ? groups.at[index].xy : groups.at[index].xz;
    uint view = row / 2, first = row * sizes.bucket_count + group.x, count = 0;
    uint repeats = view == 0 ? sizes.camera_passes : 1;
    for (uint bucket = group.x; bucket < group.x + group.y; bucket++) {
        uvec2 span = spans.at[view * sizes.bucket_count + bucket];
        uvec2 indices = indices_of_side(view, bucket, row % 2 == 1);
        if (span.y == 0 || indices.y == 0) continue;
        commands.at[first + count++] = counted_draw(bucket, indices, span, repeats);
    }
    for (uint unused = count; unused < group.y; unused++) commands.at[first + unused] = NO_DRAW;
    command_counts.at[row * sizes.group_count + index] = count;
}

void write_blended(uint row, uint order) {
    uint part = blended.at[order];
    uint level = level_in(verdicts.at[part], 0);
    DrawCommand command = NO_DRAW;
    if (level != HIDDEN) {
        uint bucket = bucket_of(parts.at[part].batch, level, false);
        command = counted_draw(bucket, uvec2(0, buckets.at[bucket].index_count), uvec2(order, 1), 1);
    }
    commands.at[row * sizes.bucket_count + order] = command;
}

void main() {
    uint index = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    if (row < 2 * sizes.view_count) {
        if (index < sizes.group_count) write_group(row, index);
    } else if (index < sizes.blended_count) {
        write_blended(row, index);
    }
}
