#version 460
// For each part: leases pool vertices, asks for skinning, and joins a bucket in each view.
#include "tables.glsl"
#include "pool.glsl"

layout(local_size_x = 64) in;

// Every device can dispatch this many workgroups along an axis.
const uint MAX_WORKGROUPS = 65535;

layout(set = 1, binding = 3) buffer Leases { Lease at[]; } leases;
layout(set = 1, binding = 4) buffer Verdicts { uvec2 at[]; } verdicts;
layout(set = 1, binding = 5) buffer CounterBlock { Counters of; } counters;
layout(set = 1, binding = 6) readonly buffer Pool { PoolState state; } pool;
layout(set = 1, binding = 7) buffer Members { uint at[]; } members;
// For each batch: the workgroups to dispatch, then the number of jobs.
layout(set = 1, binding = 8) buffer SkinDispatches { uint at[]; } skin_dispatches;
// Parts to skin, from each batch's `first_part` on.
layout(set = 1, binding = 9) writeonly buffer SkinJobs { uint at[]; } skin_jobs;

void ask_for_skinning(uint index, uint batch, uint vertex_count) {
    uint job = atomicAdd(skin_dispatches.at[4 * batch + 3], 1);
    skin_jobs.at[batches.at[batch].first_part + job] = index;
    atomicMax(skin_dispatches.at[4 * batch], (vertex_count + SLICE - 1) / SLICE);
    atomicMax(skin_dispatches.at[4 * batch + 1], min(job + 1, MAX_WORKGROUPS));
    if (job == 0) skin_dispatches.at[4 * batch + 2] = 1;
    atomicAdd(counters.of.skinned, vertex_count);
}

// False where the pool has no room, which leaves the part to the vertex shader.
bool lease_vertices(uint index, Part part, uint needed) {
    Lease lease = leases.at[part.lease];
    PoolState state = with_room_for(pool.state, counters.of.lacking);
    if (!lease_holds(lease, state, needed)) {
        uint offset = state.cursor + atomicAdd(counters.of.leased, needed);
        if (offset + needed > sizes.pool_capacity) return false;
        lease = Lease(state.generation, offset, needed, 0, 0);
    }
    uint pose_version = instances.at[part.instance].pose_version;
    if (lease.pose_version != pose_version || lease.skinned < needed) {
        leases.at[part.lease] = Lease(lease.generation, lease.offset, lease.capacity, pose_version, needed);
        ask_for_skinning(index, part.batch, needed);
    }
    return true;
}

void count_for_statistics(uint batch, uint level) {
    uint triangles = buckets.at[bucket_of(batch, level, false)].index_count / 3;
    atomicAdd(counters.of.level_triangles[level], triangles);
    if ((batches.at[batch].flags & BATCH_LEADS) != 0) atomicAdd(counters.of.level_instances[level], 1);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= sizes.part_count) return;
    Part part = parts.at[index];
    uvec2 verdict = verdicts.at[index];
    uint finest = finest_level(verdict);
    if (finest == HIDDEN) return;
    bool pooled = false;
    if ((batches.at[part.batch].flags & BATCH_DEFORMS) != 0) {
        pooled = lease_vertices(index, part, batches.at[part.batch].vertex_counts[finest]);
    }
    if (pooled) verdicts.at[index].y = verdict.y | VERDICT_POOLED;

    uint rank = index - batches.at[part.batch].first_part;
    for (uint view = first_bucketed_view(part.batch); view < sizes.view_count; view++) {
        uint level = level_in(verdict, view);
        if (level == HIDDEN) continue;
        uint bucket = bucket_of(part.batch, level, pooled);
        atomicOr(members.at[member_word(view, bucket, rank)], 1u << (rank % 32));
        if (view == 0 && (verdict.y & VERDICT_CUT_OPEN) != 0) atomicOr(members.at[cut_open_word(view, bucket)], 1);
    }
    if (level_in(verdict, 0) != HIDDEN) count_for_statistics(part.batch, level_in(verdict, 0));
}
