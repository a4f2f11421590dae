// Finds frames in the bone texture, which is read as one long row.
#ifndef CROWD_BONES
#define CROWD_BONES

#include "crowd.glsl"

const uint BONE_TEXTURE_WIDTH = 4096;

ivec2 bone_texel(uint index) {
    return ivec2(index % BONE_TEXTURE_WIDTH, index / BONE_TEXTURE_WIDTH);
}

Between bone_frames(Playhead playhead) {
    uvec2 frames = uvec2(clips.at[playhead.clip].first_bone_frame, clips.at[playhead.clip].bone_intervals);
    return frames_around(frames, crowd.bones.frame_size, playhead.phase);
}

uint blended_frame(uint place) {
    return crowd.bones.first_blend + place * crowd.bones.frame_size;
}

#endif
