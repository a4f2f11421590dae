#version 460
// Doubles an image through a tent, to be added to the next finer one.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

layout(set = 1, binding = 0) uniform sampler2D source;

layout(push_constant) uniform Constants { vec2 texel; };

vec3 tap(float x, float y) {
    return textureLod(source, uv + 0.75 * texel * vec2(x, y), 0.0).rgb;
}

void main() {
    target = vec4(0.25 * (tap(-1.0, -1.0) + tap(1.0, -1.0) + tap(-1.0, 1.0) + tap(1.0, 1.0)), 0.0);
}
