// Where a moving member would be if none were in its way: its anchor. `src/motion` does the same
// sums on the host, so those that avoidance depends on are `precise`.
#ifndef CROWD_COURSE
#define CROWD_COURSE

#include "../member.glsl"

struct Course {
    // With a velocity: X and Z at `since`, as floats. On a path: the signed place along it, in
    // 2^-16 of a piece, and the metres to its right as a float.
    uint start_x, start_z;
    // With a velocity: X and Z in signed halves, in 1/512 m/s. On a path: 12 bits for which, and
    // above them how far a step takes it.
    uint motion;
    uint since;
    // In 2^-16 turns. Low half: the heading to turn to. High half, signed: how far off it was.
    uint heading_turn;
};

layout(set = 1, binding = 1, std430) readonly buffer Courses { Course courses[]; };
// Its origin (xy), its first point (z), and its pieces (w), which are negative if it is closed.
layout(set = 1, binding = 2, std430) readonly buffer Paths { vec4 paths[]; };
// A place from the path's origin (xy), and the direction there (zw).
layout(set = 1, binding = 3, std430) readonly buffer Points { vec4 points[]; };

const float STEP = 1.0 / 60.0;
const float TURN_RATE = 1024.0;

ivec2 signed_halves(uint word) {
    return ivec2(int(word << 16), int(word)) >> 16;
}

vec2 anchor_on_line(Course course, CrowdClock clock) {
    precise vec2 velocity = vec2(signed_halves(course.motion)) * (1.0 / 512.0);
    precise float seconds = (float(clock.step - course.since) - clock.lag) * STEP;
    precise vec2 anchor = uintBitsToFloat(uvec2(course.start_x, course.start_z)) + velocity * seconds;
    return anchor;
}

vec2 anchor_on_path(Course course, CrowdClock clock, out vec2 direction) {
    vec4 path = paths[course.motion & 0xfff];
    int pieces = int(abs(path.w));
    int end = pieces << 16;
    int start = int(course.start_x);
    uint rate = course.motion >> 12;
    uint steps = clock.step - course.since;
    // Past the end of an open path, further steps would only overflow.
    if (path.w > 0.0) steps = min(steps, uint(end - start) / max(rate, 1) + 128);
    int along = start + int(rate * steps) - int(float(rate) * clock.lag);
    along = path.w > 0.0 ? min(along, end) : along & (end - 1);

    int piece = clamp(along >> 16, 0, pieces - 1);
    precise float share = float(along - (piece << 16)) * (1.0 / 65536.0);
    vec4 from = points[int(path.z) + piece];
    vec4 to = points[int(path.z) + piece + 1];
    precise vec2 ahead = from.zw + (to.zw - from.zw) * max(share, 0.0);
    precise vec2 on_line = from.xy + (to.xy - from.xy) * share;
    precise vec2 anchor = path.xy + (on_line + vec2(-ahead.y, ahead.x) * uintBitsToFloat(course.start_z));
    direction = ahead;
    return anchor;
}

// In 2^-16 turns: what is left of the turn that began with the course.
int turn_left(Course course, CrowdClock clock) {
    float turn = float(signed_halves(course.heading_turn).y);
    float turned = TURN_RATE * max(float(clock.step - course.since) - clock.lag, 0.0);
    return int(sign(turn) * max(abs(turn) - turned, 0.0));
}

#endif
