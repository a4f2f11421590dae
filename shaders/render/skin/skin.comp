#version 460
// Skins one batch's jobs into the pool: slices of vertices along x, and parts along y.
#include <bunraku/skinning.glsl>
#include "../cull/types.glsl"

layout(local_size_x = 32) in;

layout(push_constant) uniform Constants {
    uint batch;
    uint first_job;
    // Whether the batch's material reads normals, and whether it reads tangents.
    uint writes_normals;
    uint writes_tangents;
};

layout(set = 1, binding = 0) readonly buffer Parts { Part at[]; } parts;
layout(set = 1, binding = 1) readonly buffer Leases { Lease at[]; } leases;
layout(set = 1, binding = 2) readonly buffer SkinDispatches { uint at[]; } skin_dispatches;
layout(set = 1, binding = 3) readonly buffer SkinJobs { uint at[]; } skin_jobs;
layout(set = 1, binding = 4) writeonly buffer PoolPositions { float at[]; } pool_positions;
layout(set = 1, binding = 5) writeonly buffer PoolDirections { uvec2 at[]; } pool_directions;

void store(uint index, MeshVertex vertex) {
    pool_positions.at[3 * index] = vertex.position.x;
    pool_positions.at[3 * index + 1] = vertex.position.y;
    pool_positions.at[3 * index + 2] = vertex.position.z;
    if (writes_normals != 0) pool_directions.at[index].x = pack_direction(vertex.normal);
    if (writes_tangents != 0) pool_directions.at[index].y = pack_tangent(vertex.tangent);
}

void main() {
    uint job_count = skin_dispatches.at[4 * batch + 3];
    uint first = gl_WorkGroupID.x * SLICE;
    for (uint job = gl_WorkGroupID.y; job < job_count; job += gl_NumWorkGroups.y) {
        Part part = parts.at[skin_jobs.at[first_job + job]];
        Lease lease = leases.at[part.lease];
        Deformation pose = part_deformation(part.instance, part.first_slot, part.first_morph_weight);
        uint end = min(first + SLICE, lease.skinned);
        for (uint vertex = first + gl_LocalInvocationID.x; vertex < end; vertex += gl_WorkGroupSize.x) {
            store(lease.offset + vertex, deform(vertex, pose));
        }
    }
}
