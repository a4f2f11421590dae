// What all of a crowd's drawing passes share. `src/bake` and `src/draw/table.rs` write the
// structs.
//
// Each view has a list of members, sorted by level and then by rank. The camera has two: the
// near members, which are drawn first and hide others, and the rest.
#ifndef CROWD_DRAW
#define CROWD_DRAW

#include <bunraku/affine.glsl>
#include <bunraku/frame.glsl>
#include "../member.glsl"

const uint MESH_LEVELS = 6;
const uint IMPOSTOR = 6;
const uint SPECK = 7;
const uint LEVELS = 8;
const uint HIDDEN = 15;

// Lists below MAX_VIEWS are those of the view of the same number.
const uint NEAR_LIST = MAX_VIEWS;
// The members that are counted together, and that one thread then files in a list.
const uint CHUNK = 128;

// A verdict holds four bits for each view: a level, or HIDDEN. An entry of a list holds the
// member's index. Above either stands 0, or 1 + the member's place among the blended poses.
const uint VERDICT_NEAR = 1u << (4 * MAX_VIEWS);
const uint BLEND_SHIFT = 21;
const uint INDEX_MASK = (1u << BLEND_SHIFT) - 1;

struct Clip {
    // A box that holds every pose of the clip.
    vec3 center;
    // Its first frame in `bones`, and the number of even steps from there to its last.
    uint first_bone_frame;
    vec3 extent;
    uint bone_intervals;
    // Likewise in `piece_frames`.
    uint first_piece_frame;
    uint piece_intervals;
    uint has_dual_quaternions;
    uint padding;
};

// Where things lie in `bones`, in texels. It opens with each joint's parent, and then with each
// slot's inverse bind matrix and joint. A frame opens with each slot's matrix.
struct BoneLayout {
    uint joint_count;
    uint slot_count;
    uint frame_size;
    // Within a frame. Each joint's local pose is a translation, a rotation and a scale.
    uint dual_quaternions;
    uint morph_weights;
    uint locals;
    // The frames that crossfades are blended into.
    uint first_blend;
    uint blend_count;
};

layout(set = 1, binding = 0) readonly buffer Members { Member at[]; } members;

layout(set = 1, binding = 1) uniform Crowd {
    BoneLayout bones;
    // For `put_on_coat`.
    vec4 coat;
    // In model units, as are the next two.
    vec4 level_errors[2];
    // The model's diagonal.
    float size;
    // The unit of `piece_frames`.
    float reach;
    uint piece_count;
    uint tinted_parts;
    uint member_count;
    uint chunk_count;
    uint view_count;
    uint group_count;
    uint clock_step;
    float clock_lag;
    // The error that meshes stay under, in pixels and in shadow texels.
    float mesh_error;
    float shadow_error;
    // The largest members at each level, in pixels or shadow texels across their diagonals.
    float impostor_size;
    float shadow_impostor_size;
    float speck_size;
    float shadow_speck_size;
    // Members larger than this share of the picture's height go in NEAR_LIST.
    float near_share;
    uint tests_occlusion;
    // 0 if the order of the members shows, as it does where parts are blended.
    uint may_reverse;
} crowd;

layout(set = 3, binding = 2) readonly buffer Clips { Clip at[]; } clips;

CrowdClock clock() {
    return CrowdClock(crowd.clock_step, crowd.clock_lag);
}

// The member that has this rank among the verdicts. Crowds are mostly spawned in rows, so starting
// at the end that is nearer to the camera lets near members hide far ones before those are shaded.
uint index_of(uint rank) {
    uint last = crowd.member_count - 1;
    vec3 onward = member_position(members.at[last]) - member_position(members.at[0]);
    bool reverses = crowd.may_reverse != 0 && dot(onward, frame.camera_forward) < 0.0;
    return reverses ? last - min(rank, last) : min(rank, last);
}

uint level_in(uint verdict, uint list) {
    bool is_near = (verdict & VERDICT_NEAR) != 0;
    if (list % MAX_VIEWS == 0 && is_near != (list == NEAR_LIST)) return HIDDEN;
    return (verdict >> (4 * (list % MAX_VIEWS))) & 15u;
}

uint counter_of(uint list, uint level, uint chunk) {
    return (list * LEVELS + level) * crowd.chunk_count + chunk;
}

vec2 view_size(uint view) {
    return view == 0 ? frame.size : vec2(frame.shadow_map_size);
}

// The camera's pixels for each metre, where w is 1.
float focal_length() {
    return 0.5 * frame.size.y * length(transpose(frame.clip_from_world[0])[1].xyz);
}

// From model space to the world's, relative to the camera.
Affine member_transform(Member member) {
    float scale = member_scale(member), heading = member_heading(member);
    float c = scale * cos(heading), s = scale * sin(heading);
    vec3 origin = relative_to_camera(member_position(member));
    return Affine(vec4(c, 0.0, s, origin.x), vec4(0.0, scale, 0.0, origin.y), vec4(-s, 0.0, c, origin.z));
}

vec3 tint_of(Member member, uint part) {
    bool is_tinted = part < 32 ? (crowd.tinted_parts & (1u << part)) != 0 : crowd.tinted_parts == ~0u;
    return is_tinted ? member_tint(member) : vec3(1.0);
}

// Two baked frames, and the share of the second.
struct Between {
    uint first;
    uint second;
    float share;
};

// `frames` are a clip's first one and its number of intervals. They lie `stride` apart.
Between frames_around(uvec2 frames, uint stride, float phase) {
    float place = phase * float(frames.y);
    uint before = min(uint(place), frames.y - 1);
    uint first = frames.x + before * stride;
    return Between(first, first + stride, place - float(before));
}

// A crossfade for the price of an interpolation: it goes between the nearest frames of two clips.
Between frames_across(Between from, Between to, float fade) {
    uint first = from.share < 0.5 ? from.first : from.second;
    return Between(first, to.share < 0.5 ? to.first : to.second, fade);
}

#endif
