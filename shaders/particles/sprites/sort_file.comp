#version 460
// Moves each chunk's particles to their places, one after another.
#include "sort.glsl"

layout(local_size_x = 32) in;

layout(set = 1, binding = 3) writeonly buffer Order { uint at[]; } order;

void main() {
    uint first = gl_GlobalInvocationID.x * CHUNK;
    for (uint place = first; place < min(first + CHUNK, particle_count); place++) {
        uint particle = particle_at(place);
        order.at[bins.at[bin_of(place, particle)]++] = particle;
    }
}
