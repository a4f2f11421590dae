// The types that culling and skinning share.
//
// A part is one mesh of one instance. Parts with the same mesh and material form a batch and lie
// side by side. A bucket is a batch at one level from one vertex source, and becomes one draw
// for its single-sided triangles and one for the others.
// A group is a run of buckets that one API call draws.
#ifndef BUNRAKU_CULL_TYPES
#define BUNRAKU_CULL_TYPES

#include <bunraku/instances.glsl>

const uint MAX_LEVELS = 8;
// The vertices of one part that one skinning workgroup takes.
const uint SLICE = 512;

struct Part {
    uint instance;
    uint batch;
    uint first_slot;
    // The palette slot that carries most of the mesh, or all of a rigid one.
    uint anchor_slot;
    uint first_morph_weight;
    // Its entry in the pool's leases, which stays the same when other parts come and go.
    uint lease;
    // Among its model's parts.
    uint index;
};

const uint BATCH_DEFORMS = 1;
const uint BATCH_BLENDS = 2;
// The statistics count an instance at the level of this batch.
const uint BATCH_LEADS = 4;

struct Batch {
    vec3 bounds_center;
    uint flags;
    vec3 bounds_extent;
    uint level_count;
    float errors[MAX_LEVELS];
    uint vertex_counts[MAX_LEVELS];
    uint first_part;
    // The buckets of level 0, read from the mesh and read from the pool.
    uint direct_bucket;
    uint pooled_bucket;
    uint vertex_offset;
};

struct Bucket {
    uint first_index;
    uint index_count;
    // This many of the first form closed shells, whose back faces nobody outside can see.
    uint closed_indices;
    uint material_is_single_sided;
    uint vertex_offset;
    // Its words in each view's `members`: one bit for each part of the batch. One more word
    // follows, which is set if the near plane may cut a member open.
    uint first_word;
    uint word_count;
};

struct DrawCommand {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint vertex_offset;
    uint first_instance;
};

// What a vertex shader needs of one drawn part, read as instanced vertex input.
struct DrawRecord {
    Affine to_world;
    uint instance;
    // Added to gl_VertexIndex.
    uint pool_offset;
    uint first_slot;
    uint first_morph_weight_and_part;
};

// A part's hold on vertices of the pool, kept from frame to frame.
struct Lease {
    // The pool's generation when it was given. Parts that are hidden or gone keep stale leases.
    uint generation;
    uint offset;
    uint capacity;
    uint pose_version;
    // How many of them hold that pose.
    uint skinned;
};

// Cleared each frame and read back afterwards.
struct Counters {
    // Pool vertices that the visible parts need, that they lack a lease for, and that were leased.
    uint needed;
    uint lacking;
    uint leased;
    uint skinned;
    uint draws;
    uint triangles;
    uint records;
    uint level_instances[MAX_LEVELS];
    uint level_triangles[MAX_LEVELS];
};

// Culling's views are the camera, the cascades, the spot lights with shadows, and the marks.
const uint MAX_SHADOWED_SPOTS = 4;
const uint MAX_CULLED_VIEWS = MAX_VIEWS + MAX_SHADOWED_SPOTS + 1;

// A part's verdict holds four bits for each view, its level or HIDDEN. These flags are in y.
const uint HIDDEN = 15;
const uvec2 VERDICT_ALL_HIDDEN = uvec2(~0u, (1u << (4 * MAX_CULLED_VIEWS - 32)) - 1);
const uint VERDICT_CUT_OPEN = 1u << 30;
const uint VERDICT_POOLED = 1u << 31;

uint level_in(uvec2 verdict, uint view) {
    return ((view < 8 ? verdict.x : verdict.y) >> (4 * (view % 8))) & 15u;
}

void reveal(inout uvec2 verdict, uint view, uint level) {
    uint change = (HIDDEN ^ level) << (4 * (view % 8));
    verdict ^= view < 8 ? uvec2(change, 0) : uvec2(0, change);
}

uint finest_level(uvec2 verdict) {
    uint finest = HIDDEN;
    for (uint view = 0; view < MAX_CULLED_VIEWS; view++) finest = min(finest, level_in(verdict, view));
    return finest;
}

#endif
