#version 460
// Covers one element of the UI with a strip of four vertices, cut to its clip rectangle.
#include "quad.glsl"

layout(location = 0) in vec4 rect;
layout(location = 1) in vec4 clip;
layout(location = 2) in vec4 texels;
layout(location = 3) in vec4 shape;
layout(location = 4) in vec4 top;
layout(location = 5) in vec4 bottom;
layout(location = 6) in vec4 border;
layout(location = 7) in uvec2 source;

layout(location = 0) flat out Quad quad;

layout(push_constant) uniform Constants {
    vec2 picture_size;
};

void main() {
    quad = Quad(rect, texels, shape, top, bottom, border, source);
    float reach = ceil(shape.z + shape.w);
    vec2 side = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    vec2 corner = mix(floor(rect.xy) - reach, ceil(rect.zw) + reach, side);
    gl_Position = vec4(clamp(corner, clip.xy, clip.zw) / picture_size * 2.0 - 1.0, 0.0, 1.0);
}
