// The neighbour grid, which all crowds share. Its cells wrap around a table of buckets, and each
// bucket is a linked list in no fixed order: so only sums and minima of whole numbers are taken
// over it.
#ifndef CROWD_GRID
#define CROWD_GRID

#include "drift.glsl"

// A member at the end of the next round, if that pushes it no further.
struct Neighbour {
    ivec2 place;
    uint next;
    // In COARSE units: two signed bytes for how far its anchor goes in a round, and a byte for its
    // radius, which is 0 if it takes up no room. Then GIVES_WAY.
    uint body;
};

const uint NONE = 0xffffffff;
const int COARSE = 4;
const uint GIVES_WAY = 1 << 24;

layout(push_constant) uniform Push {
    int cell_size;
    uint row_stride;
    uint bucket_count;
    // The crowd's first neighbour, and the number of its slots.
    uint first;
    uint count;
    // The slots that have a drift.
    uint drift_count;
    uint now;
    float body_radius;
};

ivec2 cell_of(ivec2 place) {
    return ivec2((uvec2(place) ^ 0x80000000) / uint(cell_size));
}

uint bucket_of(ivec2 cell) {
    return (uint(cell.y) * row_stride + uint(cell.x)) & (bucket_count - 1);
}

#endif
