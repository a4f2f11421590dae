#version 460
// Gives each level of each chunk its place in one list, and writes that list's draws.
#include "commands.glsl"
#include "crowd.glsl"

// The threads of one level each take a run of chunks.
const uint RUNS = 16;
layout(local_size_x = RUNS * LEVELS) in;

layout(set = 1, binding = 2) readonly buffer Counters { uint at[]; } counters;
layout(set = 1, binding = 3) writeonly buffer Places { uint at[]; } places;
layout(set = 1, binding = 4) writeonly buffer Commands {
    // For impostors and for specks.
    SplatCommand splats[2];
    // For each group of parts, each of its levels.
    DrawCommand draws[];
} commands;
// The members at each level of each list, for the statistics.
layout(set = 1, binding = 5) writeonly buffer Tally { uint at[]; } tally;
// The first index and the number of indices, in the order of `draws`.
layout(set = 3, binding = 3) readonly buffer IndexRanges { uvec2 at[]; } index_ranges;

layout(push_constant) uniform Constants {
    uint list;
    // The threads that share the pieces of one impostor.
    uint piece_threads;
};

shared uint run_totals[RUNS * LEVELS];

void write_commands(uint level, uint first, uint count) {
    tally.at[list * LEVELS + level] = count;
    if (level >= MESH_LEVELS) {
        uint across = (count + SPLAT_THREADS - 1) / SPLAT_THREADS;
        uint down = level == IMPOSTOR ? piece_threads : 1;
        commands.splats[level - IMPOSTOR] = SplatCommand(uint[](across, down, 1), first, count);
        return;
    }
    for (uint group = 0; group < crowd.group_count; group++) {
        uint draw = group * MESH_LEVELS + level;
        uvec2 indices = index_ranges.at[draw];
        commands.draws[draw] = DrawCommand(count == 0 ? 0 : indices.y, count, indices.x, 0, first);
    }
}

void main() {
    uint thread = gl_LocalInvocationID.x, level = thread / RUNS, run = thread % RUNS;
    uint run_length = (crowd.chunk_count + RUNS - 1) / RUNS;
    uint start = run * run_length, end = min(start + run_length, crowd.chunk_count);
    uint total = 0;
    for (uint chunk = start; chunk < end; chunk++) total += counters.at[counter_of(list, level, chunk)];
    run_totals[thread] = total;
    barrier();

    uint place = 0;
    for (uint earlier = 0; earlier < thread; earlier++) place += run_totals[earlier];
    if (run == 0) {
        uint count = 0;
        for (uint i = 0; i < RUNS; i++) count += run_totals[thread + i];
        write_commands(level, place, count);
    }
    for (uint chunk = start; chunk < end; chunk++) {
        places.at[counter_of(0, level, chunk)] = place;
        place += counters.at[counter_of(list, level, chunk)];
    }
}
