#version 460
// For each part: which views see it, and at which level.
#include "tables.glsl"
#include "pool.glsl"

layout(local_size_x = 64) in;

layout(set = 1, binding = 3) readonly buffer Leases { Lease at[]; } leases;
layout(set = 1, binding = 4) writeonly buffer Verdicts { uint at[]; } verdicts;
layout(set = 1, binding = 5) buffer CounterBlock { Counters of; } counters;
layout(set = 1, binding = 6) readonly buffer Pool { PoolState state; } pool;

// In world axes, relative to the camera.
struct Box {
    vec3 center;
    vec3 extent;
};

bool reaches(Box box, vec4 plane) {
    return dot(plane.xyz, box.center) + plane.w + dot(abs(plane.xyz), box.extent) >= 0.0;
}

bool is_in_view(Box box, uint view) {
    mat4 rows = transpose(frame.clip_from_world[view]);
    // A caster counts however near to the sun it is.
    return (view != 0 || reaches(box, rows[3] - rows[2])) && reaches(box, rows[2])
        && reaches(box, rows[3] + rows[0]) && reaches(box, rows[3] - rows[0])
        && reaches(box, rows[3] + rows[1]) && reaches(box, rows[3] - rows[1]);
}

// The error, in metres, that stays within the allowed pixels everywhere in the box.
float camera_tolerance(Box box, bool is_seen) {
    if (frame.perspective == 0.0) return sizes.tolerance;
    float distance = length(max(abs(box.center) - box.extent, 0.0));
    if (!is_seen) return sizes.tolerance * distance;
    float depth = max(view_depth(box.center) - dot(abs(frame.camera_forward), box.extent), 0.0);
    // Perspective stretches what is off the axis by distance / depth.
    return sizes.tolerance * depth * depth / max(distance, max(depth, 1e-6));
}

uint coarsest_level(uint batch, float tolerance) {
    uint level = 0;
    for (uint i = 1; i < batches.at[batch].level_count; i++) {
        if (batches.at[batch].errors[i] < tolerance) level = i;
    }
    return level;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= sizes.part_count) return;
    Part part = parts.at[index];
    bool deforms = (batches.at[part.batch].flags & BATCH_DEFORMS) != 0;

    Affine model = instance_transform(part.instance);
    Affine mesh = compose(model, palette_matrix(instances.at[part.instance].matrices, part.anchor_slot));
    Box box;
    if (deforms) {
        box.center = transform_point(model, instances.at[part.instance].bounds_center);
        box.extent = transform_extent(model, instances.at[part.instance].bounds_extent);
    } else {
        box.center = transform_point(mesh, batches.at[part.batch].bounds_center);
        box.extent = transform_extent(mesh, batches.at[part.batch].bounds_extent);
    }
    box.extent += instances.at[part.instance].margin;

    float per_metre = 1.0 / max(largest_scale(mesh), 1e-20);
    float for_camera = camera_tolerance(box, is_in_view(box, 0));
    uint view_count = instances.at[part.instance].casts_shadows != 0 ? sizes.view_count : 1;
    mat4 rows = transpose(frame.clip_from_world[0]);
    uint verdict = VERDICT_ALL_HIDDEN | (reaches(box, rows[2] - rows[3]) ? VERDICT_CUT_OPEN : 0);
    for (uint view = 0; view < sizes.view_count; view++) {
        if (view >= view_count || !is_in_view(box, view)) continue;
        float for_texels = view == 0 ? 0.0 : sizes.shadow_tolerance * frame.cascades[view - 1].texel_size;
        uint level = coarsest_level(part.batch, max(for_camera, for_texels) * per_metre);
        verdict ^= (HIDDEN ^ level) << (4 * view);
    }
    verdicts.at[index] = verdict;

    uint finest = finest_level(verdict);
    if (deforms && finest != HIDDEN) {
        uint needed = batches.at[part.batch].vertex_counts[finest];
        atomicAdd(counters.of.needed, needed);
        if (!lease_holds(leases.at[part.lease], pool.state, needed)) atomicAdd(counters.of.lacking, needed);
    }
}
