#version 460
// Draws what `grow.comp` has made.
#include <bunraku/frame.glsl>

layout(location = 0) in vec3 position;
layout(location = 1) in uint color;
layout(location = 0) out vec3 radiance;

void main() {
    gl_Position = project(0, position);
    radiance = vec3(unpackHalf2x16((color & 0x7ffu) << 4 | (color >> 11 & 0x7ffu) << 20), unpackHalf2x16(color >> 22 << 5).x);
}
