#version 460
#include "texels.glsl"

layout(location = 0) in vec2 at;
layout(location = 1) flat in uvec2 tile;

void main() {
    if (texel_at(tile, ivec2(floor(at))) == 0) discard;
}
