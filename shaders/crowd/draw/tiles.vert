#version 460
// Two triangles for each tile of the canvas. They have no area if the tile is empty.
#include "canvas.glsl"

layout(set = 1, binding = 0) readonly buffer Canvas { uint at[]; } canvas;

void main() {
    uint tile = gl_VertexIndex / 6, corner = gl_VertexIndex % 6;
    uvec2 cell = uvec2(tile % tile_counts().x, tile / tile_counts().x);
    // The bits are the corners' x and y.
    uvec2 offset = (uvec2(0x32, 0x2c) >> corner) & canvas.at[tile];
    vec2 pixel = vec2(min((cell + offset) * TILE, canvas_size()));
    gl_Position = vec4(2.0 * pixel / vec2(canvas_size()) - 1.0, 1.0, 1.0);
}
