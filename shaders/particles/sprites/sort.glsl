// One round of a radix sort by rank. Equal ranks keep their order, so no two frames disagree.
const uint BINS = 256;
// As in `src/particles/sort.rs`: the particles that one thread files.
const uint CHUNK = 256;

layout(set = 1, binding = 0) readonly buffer Ranks { uint at[]; } ranks;
// The order that the round before left. The first round does not use what it reads here.
layout(set = 1, binding = 1) readonly buffer Earlier { uint at[]; } earlier;
// For each chunk and bin: its count, and after the scan its next free place.
layout(set = 1, binding = 2) buffer Bins { uint at[]; } bins;

layout(push_constant) uniform Constants {
    uint particle_count;
    uint sort_round;
};

uint particle_at(uint place) {
    return sort_round == 0 ? place : earlier.at[place];
}

uint bin_of(uint place, uint particle) {
    return place / CHUNK * BINS + (ranks.at[particle] >> (8 * sort_round)) % BINS;
}
