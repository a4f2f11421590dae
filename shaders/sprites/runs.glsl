// The quad and the corner that a vertex stands for. Texels count right and down.
#ifndef SPRITES_RUNS
#define SPRITES_RUNS

#include <bunraku/frame.glsl>
#include "texels.glsl"

const uint QUADS_PER_RUN = 4;
const uint RUNS_PER_INSTANCE = 16;
const float TEXEL_PARTS = 8.0;
const float TURN_PARTS = 4096.0;
// Outside every view.
const vec4 NOWHERE = vec4(2.0, 2.0, 0.0, 1.0);

struct Run {
    vec3 anchor;
    float texel_size;
    uint quads;
    uint look;
    int offset;
    uint tint;
};

struct Quad {
    uint first_texel;
    uint size;
    // The outer corner of its first texel, and the steps to the next column and row.
    vec2 origin;
    vec2 across;
    vec2 down;
};

layout(set = 1, binding = 0) readonly buffer Runs { Run at[]; } runs;
layout(set = 1, binding = 1) readonly buffer Quads { Quad at[]; } quads;

uint flags_of(Run run) { return bitfieldExtract(run.quads, 26, 3); }
uint rank_of(Run run) { return run.quads >> 29; }
uint palette_of(Run run) { return bitfieldExtract(run.look, 0, 12); }
float texels_below(Run run) { return float(run.look >> 24); }

// This vertex's run, and its quad as it lies in the composite. False for a vertex to spare.
bool fetch(uint run_count, out Run run, out Quad quad) {
    uint slot = uint(gl_VertexIndex) / 6;
    uint index = uint(gl_InstanceIndex) * RUNS_PER_INSTANCE + slot / QUADS_PER_RUN;
    run = runs.at[min(index, run_count - 1)];
    uint last = bitfieldExtract(run.quads, 23, 2);
    quad = quads.at[bitfieldExtract(run.quads, 0, 23) + min(slot % QUADS_PER_RUN, last)];

    uint parts = bitfieldExtract(run.look, 12, 12);
    float angle = float(parts) * (2.0 * PI / TURN_PARTS);
    vec2 turn = vec2(cos(angle), sin(angle));
    if (parts % uint(TURN_PARTS / 4.0) == 0) turn = round(turn);
    float side = bitfieldExtract(run.quads, 25, 1) != 0 ? -1.0 : 1.0;
    mat2 lay = mat2(turn * side, vec2(-turn.y, turn.x));
    vec2 offset = vec2(bitfieldExtract(run.offset, 0, 16), run.offset >> 16) / TEXEL_PARTS;
    quad = Quad(quad.first_texel, quad.size, offset + lay * quad.origin, lay * quad.across, lay * quad.down);
    return index < run_count && slot % QUADS_PER_RUN <= last;
}

// 0 or 1 along each side of the quad.
vec2 corner_of_vertex() {
    uint corner = uint(gl_VertexIndex) % 6;
    return vec2((0x16u >> corner) & 1, (0x34u >> corner) & 1);
}

#endif
