#version 460
// Finds the distance to the nearest edge among the rows above and below, and paints by it.
#include "outline.glsl"

layout(set = 1, binding = 4) uniform usampler2D rows;

layout(location = 0) flat in uint index;
layout(location = 0) out vec4 target;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float nearest = 1e9;
    for (int y = -reach; y <= reach; y++) {
        uint found = word_at(rows, pixel + ivec2(0, y));
        vec2 offset = vec2(found >> 16, y);
        if ((found & 0xffffu) == index + 1) nearest = min(nearest, dot(offset, offset));
    }
    // The true edge is half a pixel beyond the centre of the last pixel inside it.
    float cover = clamp(outlines.at[index].width + 1.0 - sqrt(nearest), 0.0, 1.0);
    if (cover == 0.0 || shows(index, pixel)) discard;
    vec4 color = outlines.at[index].color;
    target = vec4(color.rgb, 1.0) * (color.a * cover);
}
