#version 460
#include "block.glsl"

void main() {
    ivec2 texel = vertex_texel();
    gl_Position = project(view, vertex_position(texel, texelFetch(rings, ivec3(texel, ring.w), 0).x));
}
