#version 460
// Writes the draws: along y, one row of groups for each view, then a row of blended parts.
#include "tables.glsl"

layout(local_size_x = 64) in;

layout(set = 1, binding = 3) buffer CounterBlock { Counters of; } counters;
// The first bucket and the number of buckets.
layout(set = 1, binding = 4) readonly buffer Groups { uvec2 at[]; } groups;
layout(set = 1, binding = 5) readonly buffer Spans { uvec2 at[]; } spans;
layout(set = 1, binding = 6) readonly buffer Verdicts { uint at[]; } verdicts;
// Parts, from far to near.
layout(set = 1, binding = 7) readonly buffer Blended { uint at[]; } blended;
layout(set = 1, binding = 8) writeonly buffer Commands { DrawCommand at[]; } commands;
layout(set = 1, binding = 9) writeonly buffer CommandCounts { uint at[]; } command_counts;

const DrawCommand NO_DRAW = DrawCommand(0, 0, 0, 0, 0);

// `repeats` is how many passes make this draw.
DrawCommand counted_draw(uint bucket, uvec2 span, uint repeats) {
    Bucket mesh = buckets.at[bucket];
    atomicAdd(counters.of.draws, repeats);
    atomicAdd(counters.of.triangles, mesh.index_count / 3 * span.y * repeats);
    return DrawCommand(mesh.index_count, span.y, mesh.first_index, mesh.vertex_offset, span.x);
}

// Packs the group's draws to the front, and zeroes the rest for devices that cannot read a count.
void write_group(uint view, uint index) {
    uvec2 group = groups.at[index];
    uint row = view * sizes.bucket_count, count = 0;
    uint repeats = view == 0 ? sizes.camera_passes : 1;
    for (uint bucket = group.x; bucket < group.x + group.y; bucket++) {
        uvec2 span = spans.at[row + bucket];
        if (span.y != 0) commands.at[row + group.x + count++] = counted_draw(bucket, span, repeats);
    }
    for (uint unused = count; unused < group.y; unused++) commands.at[row + group.x + unused] = NO_DRAW;
    command_counts.at[view * sizes.group_count + index] = count;
}

void write_blended(uint order) {
    uint part = blended.at[order];
    uint level = level_in(verdicts.at[part], 0);
    DrawCommand command = NO_DRAW;
    if (level != HIDDEN) command = counted_draw(bucket_of(parts.at[part].batch, level, false), uvec2(order, 1), 1);
    commands.at[sizes.view_count * sizes.bucket_count + order] = command;
}

void main() {
    uint index = gl_GlobalInvocationID.x, view = gl_GlobalInvocationID.y;
    if (view < sizes.view_count) {
        if (index < sizes.group_count) write_group(view, index);
    } else if (index < sizes.blended_count) {
        write_blended(index);
    }
}
