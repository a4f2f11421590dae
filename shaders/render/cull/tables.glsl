// The inputs of every culling pass.
#include "types.glsl"

layout(push_constant) uniform Sizes {
    uint part_count;
    uint bucket_count;
    uint group_count;
    // The words of `members` for one view.
    uint word_count;
    uint view_count;
    uint first_spot_view;
    // Equal to `view_count` while nothing is marked.
    uint mark_view;
    // Vertices.
    uint pool_capacity;
    uint blended_count;
    // 2 with a depth prepass, else 1.
    uint camera_passes;
    // The error allowed at a view depth of one metre, or at any depth for an orthographic camera.
    float tolerance;
    // The error allowed in a shadow map, in its texels.
    float shadow_tolerance;
} sizes;

layout(set = 1, binding = 0) readonly buffer Parts { Part at[]; } parts;
layout(set = 1, binding = 1) readonly buffer Batches { Batch at[]; } batches;
layout(set = 1, binding = 2) readonly buffer Buckets { Bucket at[]; } buckets;

uint bucket_of(uint batch, uint level, bool pooled) {
    return (pooled ? batches.at[batch].pooled_bucket : batches.at[batch].direct_bucket) + level;
}

// The word of `members` that holds a part's bit. `rank` is its place in its batch.
uint member_word(uint view, uint bucket, uint rank) {
    return view * sizes.word_count + buckets.at[bucket].first_word + rank / 32;
}

uint cut_open_word(uint view, uint bucket) {
    return member_word(view, bucket, 0) + buckets.at[bucket].word_count;
}

// Blended parts reach the camera through their own sorted list.
uint first_bucketed_view(uint batch) {
    return (batches.at[batch].flags & BATCH_BLENDS) != 0 ? 1 : 0;
}

DrawRecord draw_record(Part part, uint lease_offset) {
    Affine to_world = instance_transform(part.instance);
    if ((batches.at[part.batch].flags & BATCH_DEFORMS) == 0) {
        to_world = compose(to_world, palette_matrix(instances.at[part.instance].matrices, part.anchor_slot));
    }
    uint pool_offset = lease_offset - batches.at[part.batch].vertex_offset;
    uint weight_and_part = part.first_morph_weight | min(part.index, ~0u >> PART_SHIFT) << PART_SHIFT;
    return DrawRecord(to_world, part.instance, pool_offset, part.first_slot, weight_and_part);
}
