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

// All of a run that a beat and a view decide.
struct Stencil {
    uint quads;
    uint look;
    int offset;
    float texel_size;
    float radius;
};

// A plain unit. From the lowest bit: the view (3), the rank (3), the palette (8), the flags (3),
// and the beat (15).
struct Unit {
    vec3 anchor;
    uint bits;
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
layout(set = 1, binding = 4) readonly buffer Units { Unit at[]; } units;
layout(set = 1, binding = 5) readonly buffer Stencils { Stencil at[]; } stencils;

uint flags_of(Run run) { return bitfieldExtract(run.quads, 26, 3); }
uint rank_of(Run run) { return run.quads >> 29; }
uint palette_of(Run run) { return bitfieldExtract(run.look, 0, 12); }
float texels_nearer(Run run) { return float(int(run.look) >> 24); }

Run run_of(Unit unit) {
    const uint UNTINTED = 0x00ffffff;
    Stencil stencil = stencils.at[(unit.bits >> 17) * 8 + (unit.bits & 7)];
    uint own = bitfieldExtract(unit.bits, 14, 3) << 26 | bitfieldExtract(unit.bits, 3, 3) << 29;
    uint look = stencil.look + bitfieldExtract(unit.bits, 6, 8);
    return Run(unit.anchor, stencil.texel_size, stencil.quads | own, look, stencil.offset, UNTINTED);
}

// This vertex's run, and its quad as it lies in the composite. False for a vertex to spare.
// `counts` are those of the plain units, and of those and the runs together.
bool fetch(uvec2 counts, out Run run, out Quad quad) {
    uint slot = uint(gl_VertexIndex) / 6;
    uint index = uint(gl_InstanceIndex) * RUNS_PER_INSTANCE + slot / QUADS_PER_RUN;
    uint place = min(index, counts.y - 1);
    if (place < counts.x) run = run_of(units.at[place]);
    else run = runs.at[place - counts.x];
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
    // By the bits, since a driver may assume that no number is NaN or infinite.
    uvec4 exponents = floatBitsToUint(vec4(run.anchor, run.texel_size)) & 0x7f800000u;
    bool is_finite = all(notEqual(exponents, uvec4(0x7f800000u)));
    return index < counts.y && slot % QUADS_PER_RUN <= last && is_finite;
}

// 0 or 1 along each side of the quad.
vec2 corner_of_vertex() {
    uint corner = uint(gl_VertexIndex) % 6;
    return vec2((0x16u >> corner) & 1, (0x34u >> corner) & 1);
}

#endif
