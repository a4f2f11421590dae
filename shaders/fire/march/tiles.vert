#version 460
// Two triangles for each tile that some volume covers.
#include "../burn.glsl"

layout(set = 1, binding = 7) readonly buffer Cover { uint at[]; } cover;

layout(push_constant) uniform Constants {
    // The target's size, a tile's side, and how far to draw around it, in the target's texels.
    vec2 target_size;
    float side;
    float margin;
};

// The tile, and a bit for each of its volumes.
layout(location = 0) flat out uvec2 tile_volumes;

void main() {
    uint covered = gl_VertexIndex / 6;
    uvec2 place = burn.first_tile + uvec2(covered % burn.covered_across, covered / burn.covered_across);
    uint tile = place.y * burn.tiles.x + place.x;
    tile_volumes = uvec2(tile, cover.at[tile]);
    vec2 texel = vec2(place) * side - margin + quad_corner(gl_VertexIndex) * (side + 2.0 * margin);
    gl_Position = vec4(tile_volumes.y != 0 ? 2.0 * texel / target_size - 1.0 : vec2(-2.0), 0.0, 1.0);
}
