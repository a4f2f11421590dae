#version 460
// For each part: which views see it, and at which level.
#include "tables.glsl"
#include "pool.glsl"

layout(local_size_x = 64) in;

layout(set = 1, binding = 3) readonly buffer Leases { Lease at[]; } leases;
layout(set = 1, binding = 4) writeonly buffer Verdicts { uvec2 at[]; } verdicts;
layout(set = 1, binding = 5) buffer CounterBlock { Counters of; } counters;
layout(set = 1, binding = 6) readonly buffer Pool { PoolState state; } pool;
layout(set = 1, binding = 7) readonly buffer SpotViews { mat4 at[]; } spot_views;

// In world axes, relative to the camera.
struct Box {
    vec3 center;
    vec3 extent;
};

bool reaches(Box box, vec4 plane) {
    return dot(plane.xyz, box.center) + plane.w + dot(abs(plane.xyz), box.extent) >= 0.0;
}

// The camera's, facing it.
vec4 near_plane() {
    mat4 rows = transpose(frame.clip_from_world[0]);
    return rows[2] - rows[3];
}

// It leaves out the near plane, since a caster counts however near to the light it is.
bool is_in_view(Box box, mat4 clip_from_world) {
    mat4 rows = transpose(clip_from_world);
    return reaches(box, rows[2])
        && reaches(box, rows[3] + rows[0]) && reaches(box, rows[3] - rows[0])
        && reaches(box, rows[3] + rows[1]) && reaches(box, rows[3] - rows[1]);
}

// The metres that a shadow map's smallest texel in the box covers, or -1 if the box is off the map.
float texel_at(Box box, uint view) {
    if (view < sizes.first_spot_view) {
        // A software driver may load even where the branch is not taken.
        uint cascade = min(view, MAX_CASCADES) - 1;
        return is_in_view(box, frame.clip_from_world[cascade + 1]) ? frame.cascades[cascade].texel_size : -1.0;
    }
    mat4 clip_from_world = spot_views.at[view - sizes.first_spot_view], rows = transpose(clip_from_world);
    float nearest = max(dot(rows[3], vec4(box.center, 1.0)) - dot(abs(rows[3].xyz), box.extent), 0.0);
    float texel = 2.0 * nearest / (frame.spot_map_size * length(rows[0].xyz));
    return is_in_view(box, clip_from_world) ? texel : -1.0;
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
    bool is_seen = is_in_view(box, frame.clip_from_world[0]) && reaches(box, -near_plane());
    float for_camera = camera_tolerance(box, is_seen);
    uvec2 verdict = VERDICT_ALL_HIDDEN;
    if (reaches(box, near_plane())) verdict.y |= VERDICT_CUT_OPEN;
    if (is_seen) reveal(verdict, 0, coarsest_level(part.batch, for_camera * per_metre));
    if (instance_mark(part.instance) != 0) reveal(verdict, sizes.mark_view, level_in(verdict, 0));
    if ((instances.at[part.instance].shadow_and_mark & 1u) != 0) {
        for (uint view = 1; view < sizes.mark_view; view++) {
            float texel = texel_at(box, view);
            if (texel < 0.0) continue;
            float tolerance = max(for_camera, sizes.shadow_tolerance * texel);
            reveal(verdict, view, coarsest_level(part.batch, tolerance * per_metre));
        }
    }
    verdicts.at[index] = verdict;

    uint finest = finest_level(verdict);
    if (deforms && finest != HIDDEN) {
        uint needed = batches.at[part.batch].vertex_counts[finest];
        atomicAdd(counters.of.needed, needed);
        if (!lease_holds(leases.at[part.lease], pool.state, needed)) atomicAdd(counters.of.lacking, needed);
    }
}
