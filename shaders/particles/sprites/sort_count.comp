#version 460
// Counts each chunk's particles by bin.
#include "sort.glsl"

layout(local_size_x = 64) in;

void main() {
    uint place = gl_GlobalInvocationID.x;
    if (place < particle_count) atomicAdd(bins.at[bin_of(place, particle_at(place))], 1);
}
