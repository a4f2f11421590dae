// One block of a ring, and the place of its vertices.
#include "../rings.glsl"
#include "constants.glsl"

// The ring's corner and spacing in the lattice's units, and its layer.
layout(location = 0) in ivec4 ring;
// The block's first texel, and the texel of the ring's corner in the next ring.
layout(location = 1) in ivec4 texels;

const int RING_BLOCKS = 12;
// Vertices are numbered as in the largest block.
const int BLOCK_STRIDE = 9;

ivec2 vertex_texel() {
    ivec2 texel = texels.xy + ivec2(gl_VertexIndex % BLOCK_STRIDE, gl_VertexIndex / BLOCK_STRIDE);
    // Along the rim, only the vertices that the next ring has too are used, which leaves no crack.
    ivec2 is_on_rim = ivec2(equal(texel, ivec2(0))) | ivec2(equal(texel, ivec2(RING_BLOCKS * block_cells)));
    return texel & ~is_on_rim.yx;
}

// Whole units give two rings the same bits for the vertices that they share.
vec3 vertex_position(ivec2 texel, float height) {
    vec2 place = vec2(ring.xy + texel * ring.z) * unit + anchor;
    return vec3(place.x, above_camera(height), place.y);
}
