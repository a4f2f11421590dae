#version 460
// Begins a round of avoidance, and files each member in the neighbour grid.

#include "course.glsl"
#include "grid.glsl"

layout(local_size_x = 64) in;

layout(set = 1, binding = 0, std430) readonly buffer Members { Member members[]; };
layout(set = 1, binding = 4, std430) buffer Drifts { Drift drifts[]; };
layout(set = 1, binding = 5, std430) buffer Buckets { uint buckets[]; };
layout(set = 1, binding = 6, std430) writeonly buffer Neighbours { Neighbour neighbours[]; };

const int MAX_OFFSET = 32000;
const float FARTHEST = 1e9;

ivec2 to_units(vec2 place) {
    return ivec2(clamp(floor(place * UNITS), -FARTHEST, FARTHEST));
}

ivec2 anchor_after(Course course, uint flags, uint rounds) {
    CrowdClock clock = CrowdClock(now + rounds * ROUND_STEPS, 0.0);
    vec2 direction;
    if ((flags & MEMBER_ON_PATH) != 0) return to_units(anchor_on_path(course, clock, direction));
    return to_units(anchor_on_line(course, clock));
}

Drift begin_round(Drift drift) {
    uvec2 offset = uvec2(clamp(drift_at_end(drift), -MAX_OFFSET, MAX_OFFSET)) & 0xffff;
    return Drift(offset.x | offset.y << 16, drift.pushes >> 16);
}

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= count) return;
    Member member = members[slot];
    Neighbour own = Neighbour(to_units(member_position(member).xz), NONE, 0);
    Drift drift = Drift(0, 0);
    if ((member.tint_flags & MEMBER_MOVES) != 0) {
        drift = begin_round(drifts[slot]);
        Course course = courses[slot];
        ivec2 from = anchor_after(course, member.tint_flags, 1);
        ivec2 to = anchor_after(course, member.tint_flags, 2);
        own.place = to + drift_at_end(drift);
        own.body = pack_bytes((to - from) / COARSE) | GIVES_WAY;
    }
    if (slot < drift_count) drifts[slot] = drift;

    if ((member.tint_flags & MEMBER_SOLID) != 0) {
        precise float radius = body_radius * member_scale(member) * (UNITS / COARSE);
        own.body |= uint(clamp(ceil(radius), 1.0, 255.0)) << 16;
        own.next = atomicExchange(buckets[bucket_of(cell_of(own.place))], first + slot);
    } else {
        own.body = 0;
    }
    neighbours[first + slot] = own;
}
