#version 460
// Colours, texels and the picture are all premultiplied sRGB, and are blended as they are stored:
// the panels' soft edges and glyphs are made for that.
#include "panels.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 target;

layout(set = 1, binding = 0) uniform sampler2D sheet;

void main() {
    vec4 texel = textureLod(sheet, uv, 0.0);
    target = color * vec4(texel.rgb, max(texel.a, least_alpha));
}
