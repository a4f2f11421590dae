#version 460
// Puts each moving member where the frame shows it.

#include "course.glsl"
#include "drift.glsl"
#define GROUND_BINDING 5
#include <bunraku/ground.glsl>

layout(local_size_x = 64) in;

layout(set = 1, binding = 0, std430) buffer Members { Member members[]; };
layout(set = 1, binding = 4, std430) readonly buffer Drifts { Drift drifts[]; };

layout(push_constant) uniform Push {
    CrowdClock clock;
    uint count;
    float round_share;
};

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= count) return;
    uint flags = members[slot].tint_flags;
    if ((flags & MEMBER_MOVES) == 0) return;

    Course course = courses[slot];
    vec2 place = anchor_on_line(course, clock);
    int heading = int(course.heading_turn);
    if ((flags & MEMBER_ON_PATH) != 0) {
        vec2 direction;
        place = anchor_on_path(course, clock, direction);
        heading = int(round(atan(direction.x, direction.y) * (65536.0 / TURN)));
    }
    Drift drift = drifts[slot];
    place += (vec2(drift_at_start(drift)) + vec2(signed_bytes(drift.pushes)) * round_share) / UNITS;
    heading += turn_left(course, clock);

    members[slot].x = place.x;
    members[slot].z = place.y;
    if ((flags & MEMBER_ON_GROUND) != 0) members[slot].y = ground_height(place);
    members[slot].heading_scale = bitfieldInsert(members[slot].heading_scale, uint(heading), 0, 16);
}
