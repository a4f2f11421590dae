// A crowd's member. `src/members/record.rs` writes it, and the frame's motion passes have put it
// where the frame shows it before anything is drawn.
#ifndef CROWD_MEMBER
#define CROWD_MEMBER

struct Member {
    // World space, between the feet.
    float x, y, z;
    // Low half: the heading, in 2^-16 turns. High half: the scale, as a half float.
    uint heading_scale;
    // Three bytes of tint, then the flags.
    uint tint_flags;
    // Bit i hides the model's part i.
    uint hidden_parts;
    // Low byte: the baked clip. Above it, signed: 2^-24 of the clip for each step.
    uint clip;
    // The clip that fades out. Low byte: the baked clip. Then the steps that the fade takes.
    // High half, signed: 2^-16 of the clip for each step.
    uint fading;
    // Where `clip` (low half) and `fading` were at `since`, in 2^-16 of their lengths.
    uint phases;
    // The step at which the clip and the fade began.
    uint since;
};

const uint MEMBER_REMOVED = 1u << 24;
const uint MEMBER_PROMOTED = 1u << 25;
const uint MEMBER_HOLDS = 1u << 26;
const uint MEMBER_FADING_HOLDS = 1u << 27;
const uint MEMBER_MOVES = 1u << 28;
const uint MEMBER_ON_PATH = 1u << 29;
const uint MEMBER_ON_GROUND = 1u << 30;
const uint MEMBER_SOLID = 1u << 31;

const float TURN = 6.28318531;

// The frame shows the instant `lag` steps before `step`. Whole steps keep their precision for ever.
struct CrowdClock {
    uint step;
    float lag;
};

// A baked clip, and a place in it from 0 to 1.
struct Playhead {
    uint clip;
    float phase;
};

// Whether the slot is empty, or a full character stands in for the member.
bool member_is_hidden(Member member) {
    return (member.tint_flags & (MEMBER_REMOVED | MEMBER_PROMOTED)) != 0;
}

vec3 member_position(Member member) {
    return vec3(member.x, member.y, member.z);
}

// Radians about +Y, from +Z toward +X.
float member_heading(Member member) {
    return float(member.heading_scale & 0xffff) * (TURN / 65536.0);
}

float member_scale(Member member) {
    return unpackHalf2x16(member.heading_scale).y;
}

// Multiplies the base colour of the crowd's tinted parts. Linear, from 0 to about 4.
vec3 member_tint(Member member) {
    vec3 root = unpackUnorm4x8(member.tint_flags).rgb * (255.0 / 128.0);
    return root * root;
}

bool member_shows_part(Member member, uint part) {
    return part >= 32 || (member.hidden_parts & (1u << part)) == 0;
}

// `rate` is in 2^-24 of the clip for each step, so a loop wraps exactly.
float clip_phase(uint start, int rate, bool holds, uint since, CrowdClock clock) {
    const float UNIT = 1.0 / 16777216.0;
    uint steps = clock.step - since;
    float behind = float(rate) * UNIT * clock.lag;
    float held = (float(start << 8) + float(rate) * float(steps)) * UNIT - behind;
    float looped = float(((start << 8) + uint(rate) * steps) & 0xffffff) * UNIT - behind;
    return holds ? clamp(held, 0.0, 1.0) : fract(looped);
}

// The clip that plays, or fades in.
Playhead member_clip(Member member, CrowdClock clock) {
    bool holds = (member.tint_flags & MEMBER_HOLDS) != 0;
    float phase = clip_phase(member.phases & 0xffff, int(member.clip) >> 8, holds, member.since, clock);
    return Playhead(member.clip & 0xff, phase);
}

// The clip that fades out. It is a valid clip even when no fade runs.
Playhead member_fading_clip(Member member, CrowdClock clock) {
    bool holds = (member.tint_flags & MEMBER_FADING_HOLDS) != 0;
    int rate = (int(member.fading) >> 16) << 8;
    return Playhead(member.fading & 0xff, clip_phase(member.phases >> 16, rate, holds, member.since, clock));
}

// The weight of `member_clip`. It is exactly 1 when no fade runs.
float member_fade(Member member, CrowdClock clock) {
    float length = float((member.fading >> 8) & 0xff);
    float elapsed = float(clock.step - member.since) - clock.lag;
    return length == 0.0 || elapsed >= length ? 1.0 : smoothstep(0.0, length, elapsed);
}

#endif
