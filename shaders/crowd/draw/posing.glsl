// Morphs and skins a member's vertices by the bone texture.
#ifndef CROWD_POSING
#define CROWD_POSING

#include <bunraku/deform.glsl>
#include "bones.glsl"

layout(constant_id = 2) const bool DUAL_QUATERNIONS = false;
layout(constant_id = 3) const bool MORPHS = false;

layout(set = 1, binding = 2) uniform sampler2D bones;

Between shown_frames;

vec4 bone_row(uint index) {
    return texelFetch(bones, bone_texel(index), 0);
}

vec4 shown_row(uint offset) {
    return mix(bone_row(shown_frames.first + offset), bone_row(shown_frames.second + offset), shown_frames.share);
}

Affine pose_matrix(uint first) {
    return Affine(shown_row(first), shown_row(first + 1), shown_row(first + 2));
}

void pose_dual_quaternion(uint first, out vec4 real, out vec4 dual, out float scale) {
    uint from = shown_frames.first + first, to = shown_frames.second + first;
    vec4 from_real = bone_row(from), to_real = bone_row(to);
    float share = dot(from_real, to_real) < 0.0 ? -shown_frames.share : shown_frames.share;
    real = (1.0 - shown_frames.share) * from_real + share * to_real;
    dual = (1.0 - shown_frames.share) * bone_row(from + 1) + share * bone_row(to + 1);
    scale = shown_row(first + 2).x;
}

float pose_morph_weight(uint index) {
    return shown_row(index / 4)[index % 4];
}

// `entry` is the member's in a list. The result is in model space.
MeshVertex posed_vertex(Member member, uint entry, uint vertex) {
    Playhead playing = member_clip(member, clock());
    shown_frames = bone_frames(playing);
    bool has_duals = DUAL_QUATERNIONS && clips.at[playing.clip].has_dual_quaternions != 0;
    float fade = member_fade(member, clock());
    if (fade < 1.0) {
        Playhead fading = member_fading_clip(member, clock());
        has_duals = has_duals && clips.at[fading.clip].has_dual_quaternions != 0;
        uint blend = entry >> BLEND_SHIFT, blended = blended_frame(blend - 1);
        shown_frames = frames_across(bone_frames(fading), shown_frames, fade);
        if (blend != 0) shown_frames = Between(blended, blended, 0.0);
    }
    BoneLayout at = crowd.bones;
    return deform(vertex, Deformation(0, at.dual_quaternions, 4 * at.morph_weights, has_duals, true, MORPHS));
}

#endif
