#version 460
// Works out how far the next round pushes each moving member: out of those that it overlaps, aside
// from those that it is about to meet, and back toward its anchor as far as there is room.

#include "grid.glsl"

layout(local_size_x = 64) in;

layout(set = 1, binding = 0, std430) readonly buffer Buckets { uint buckets[]; };
layout(set = 1, binding = 1, std430) readonly buffer Neighbours { Neighbour neighbours[]; };
layout(set = 1, binding = 2, std430) buffer Drifts { Drift drifts[]; };

// Members see this far past their touching distance, or as far again as that if it is less.
const int MAX_LOOK_AHEAD = 192;
// A fuller bucket is not read, which bounds the work. Its members scatter.
const uint MAX_IN_BUCKET = 256;
// The most that a round brings a member back toward its anchor.
const int MAX_PULL = 16;
// More pushes than this are averaged, since their sum would overshoot.
const int FULL_CONTACTS = 3;

// What the neighbours add up to.
struct Pressure {
    ivec2 push;
    int contacts;
    // How far the member can go toward its anchor.
    int room;
};

int whole_dot(ivec2 a, ivec2 b) {
    return a.x * b.x + a.y * b.y;
}

// Rounded down exactly, however the device rounds a root.
int whole_length(ivec2 vector) {
    int squared = whole_dot(vector, vector);
    int root = int(sqrt(float(squared)) + 0.5);
    return root - int(root * root > squared);
}

ivec2 scatter(uint index) {
    uint mixed = index * 0x9e3779b1u;
    mixed = (mixed ^ mixed >> 15) * 0x85ebca77u;
    return ivec2(int(mixed), int(mixed << 8)) >> 24;
}

// `halves` is the member's share of the way: 1 if the other gives way too, or else 2.
void step_aside(inout Pressure sum, ivec2 apart, ivec2 closing, int touching, int halves, ivec2 offset) {
    int speed = whole_length(closing);
    if (speed <= 1 || whole_dot(apart, closing) >= 0) return;
    ivec2 aside = ivec2(-closing.y, closing.x);
    int miss = whole_dot(apart, aside) / speed;
    if (miss < 0) aside = -aside;
    int lacking = touching - abs(miss);
    int ahead = max(-whole_dot(apart, closing) / speed, 1);
    if (lacking > 0) {
        int stride = lacking * halves * min(ahead, 2 * COARSE * speed) / (2 * ahead);
        sum.push += aside * stride / speed;
    }
    if (whole_dot(aside, offset) > 0) sum.room = min(sum.room, max(-lacking, 0) / 2);
}

// `any_way` parts two members that stand on the very same spot.
void add(inout Pressure sum, Neighbour own, Neighbour other, ivec2 offset, ivec2 any_way) {
    ivec2 apart = own.place - other.place;
    int touching = COARSE * int((own.body >> 16 & 0xff) + (other.body >> 16 & 0xff));
    int reach = touching + min(touching, MAX_LOOK_AHEAD);
    if (max(abs(apart.x), abs(apart.y)) >= reach || whole_dot(apart, apart) >= reach * reach) return;

    int span = whole_length(apart);
    int halves = (other.body & GIVES_WAY) != 0 ? 1 : 2;
    if (span < touching) {
        ivec2 away = span == 0 ? any_way : apart;
        sum.push += away * ((touching - span) * halves) / (2 * max(whole_length(away), 1));
        sum.contacts++;
    }
    if (whole_dot(apart, offset) > 0) sum.room = min(sum.room, max(span - touching, 0) / 2);
    step_aside(sum, apart, signed_bytes(own.body) - signed_bytes(other.body), touching, halves, offset);
}

ivec2 push(uint index, Neighbour own, ivec2 offset) {
    int astray = max(max(abs(offset.x), abs(offset.y)), 1);
    Pressure total = Pressure(ivec2(0), 0, min(MAX_PULL, (astray + 3) / 4));
    ivec2 cell = cell_of(own.place);
    for (int around = 0; around < 9; around++) {
        Pressure sum = total;
        uint other = buckets[bucket_of(cell + ivec2(around % 3, around / 3) - 1)];
        for (uint seen = 0; seen < MAX_IN_BUCKET && other != NONE; seen++) {
            Neighbour neighbour = neighbours[other];
            if (other != index) add(sum, own, neighbour, offset, scatter(index) - scatter(other));
            other = neighbour.next;
        }
        if (other == NONE) total = sum;
        else if (around == 4) return scatter(index);
        else total.room = 0;
    }
    return total.push * FULL_CONTACTS / max(total.contacts, FULL_CONTACTS) - offset * total.room / astray;
}

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= drift_count) return;
    Neighbour own = neighbours[first + slot];
    if ((own.body & GIVES_WAY) == 0) return;
    Drift drift = drifts[slot];
    uint next = pack_bytes(push(first + slot, own, drift_at_end(drift)));
    drifts[slot].pushes = drift.pushes | next << 16;
}
