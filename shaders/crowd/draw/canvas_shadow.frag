#version 460
// Carries the canvas into a shadow cascade. An empty texel is infinitely far.
#include "canvas.glsl"

layout(set = 1, binding = 0) readonly buffer Canvas { uint at[]; } canvas;

void main() {
    gl_FragDepth = unpack_depth(canvas.at[pixel_word(uvec2(gl_FragCoord.xy))]);
}
