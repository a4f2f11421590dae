#version 460
// Turns the counts into places: bin by bin, and within a bin chunk by chunk.
#include "sort.glsl"

layout(local_size_x = BINS) in;

shared uint totals[BINS];

void main() {
    uint bin = gl_LocalInvocationID.x, end = (particle_count + CHUNK - 1) / CHUNK * BINS, total = 0;
    for (uint index = bin; index < end; index += BINS) total += bins.at[index];
    totals[bin] = total;
    barrier();

    uint place = 0;
    for (uint lower = 0; lower < bin; lower++) place += totals[lower];
    for (uint index = bin; index < end; index += BINS) {
        uint count = bins.at[index];
        bins.at[index] = place;
        place += count;
    }
}
