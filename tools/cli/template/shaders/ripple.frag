#version 460
// Lights whatever lies near the surface of a growing sphere.
#include <bunraku/frame.glsl>

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

layout(set = 1, binding = 0) uniform sampler2D source;
layout(set = 1, binding = 1) uniform sampler2D depth;

layout(push_constant) uniform Constants {
    vec3 center;
    float radius;
    vec4 glow;
};

// Metres.
const float EDGE = 0.07;
const float TAIL = 0.6;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    // The sky has a depth of 0, which is infinitely far.
    vec3 position = unproject(uv, max(texelFetch(depth, pixel, 0).r, 1e-6));
    float behind = radius - distance(position, relative_to_camera(center));
    float edge = 1.0 - smoothstep(0.0, EDGE, abs(behind));
    float tail = behind > 0.0 ? exp(-behind / TAIL) : 0.0;
    target = texelFetch(source, pixel, 0) + glow * (2.5 * edge + 0.4 * tail);
}
