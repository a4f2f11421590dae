#version 460
// For each member: which views see it, and at which level.
#include "bounds.glsl"

layout(local_size_x = CHUNK) in;

layout(set = 1, binding = 2) writeonly buffer Verdicts { uint at[]; } verdicts;
layout(set = 1, binding = 3) buffer Counters { uint at[]; } counters;
// The members whose crossfades `blend.comp` works out. `count` may pass the room for them.
layout(set = 1, binding = 4) buffer Blends { uint count; uint at[]; } blends;

// Members change level at sizes up to this share apart, so that no line runs across a crowd.
const float STAGGER = 0.2;

uint coarsest_mesh(float error) {
    uint level = 0;
    for (uint i = 1; i < MESH_LEVELS; i++) level += uint(crowd.level_errors[i / 4][i % 4] < error);
    return level;
}

// `size` is the member's, in pixels or texels.
uint level_for(float size, float speck_size, float impostor_size, float error) {
    return size < speck_size ? SPECK : size < impostor_size ? IMPOSTOR : coarsest_mesh(error);
}

void count(uint list, uint level) {
    atomicAdd(counters.at[counter_of(list, level, gl_WorkGroupID.x)], 1);
}

uint judge_for_camera(Box box, float scale) {
    Footprint seen = footprint(box, 0);
    if (!seen.is_seen) return HIDDEN;
    float pixel = seen.nearest / (focal_length() * scale), size = crowd.size / pixel;
    uint level = level_for(size, crowd.speck_size, crowd.impostor_size, crowd.mesh_error * pixel);
    bool is_near = level < MESH_LEVELS && size > crowd.near_share * frame.size.y;
    // `occlude.comp` counts those that it tests.
    if (is_near || level == SPECK || crowd.tests_occlusion == 0) count(is_near ? NEAR_LIST : 0, level);
    return is_near ? level | VERDICT_NEAR : level;
}

uint judge_for_cascade(Box box, float scale, uint view) {
    // Only a spot light's map is in perspective.
    bool is_spot = transpose(frame.clip_from_world[view])[3].xyz != vec3(0.0);
    if (!is_spot && !shades_slice(box, view - 1)) return HIDDEN;
    Footprint seen = footprint(box, view);
    if (!seen.is_seen) return HIDDEN;
    float texel = frame.cascades[view - 1].texel_size * seen.nearest / scale;
    uint level = level_for(
        crowd.size / texel, crowd.shadow_speck_size, crowd.shadow_impostor_size, crowd.shadow_error * texel);
    count(view, level);
    return level;
}

void main() {
    uint rank = gl_GlobalInvocationID.x, index = index_of(rank);
    uint verdict = VERDICT_NEAR - 1;
    Member member = members.at[index];
    if (rank < crowd.member_count && !member_is_hidden(member)) {
        bool is_fading = member_fade(member, clock()) < 1.0;
        Box box = member_box(member, is_fading);
        float stagger = float((index * 0x9e3779b9u) >> 16) * (STAGGER / 65536.0);
        float scale = member_scale(member) * (1.0 + stagger);

        verdict ^= HIDDEN ^ judge_for_camera(box, scale);
        uint finest = verdict & 15u;
        for (uint view = 1; view < crowd.view_count; view++) {
            uint level = judge_for_cascade(box, scale, view);
            verdict ^= (HIDDEN ^ level) << (4 * view);
            finest = min(finest, level);
        }
        if (is_fading && finest < MESH_LEVELS) {
            uint place = atomicAdd(blends.count, 1);
            if (place < crowd.bones.blend_count) {
                blends.at[place] = index;
                verdict |= (place + 1) << BLEND_SHIFT;
            }
        }
    }
    verdicts.at[rank] = verdict;
}
