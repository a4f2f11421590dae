#version 460
// Halves an image through a 4x4 box. The first step also keeps only what is bright.
#include <bunraku/color.glsl>

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

layout(set = 1, binding = 0) uniform sampler2D source;

layout(push_constant) uniform Constants {
    vec2 texel;
    // Radiance. Negative after the first step.
    float threshold;
};

// One very bright texel would otherwise flicker as a large blob.
const float MAX_OVER_THRESHOLD = 40.0;

vec3 tap(float x, float y) {
    vec3 color = textureLod(source, uv + texel * vec2(x, y), 0.0).rgb;
    if (threshold < 0.0) return color;
    float peak = brightest(color);
    // Written so that NaN gives black instead of spreading over the picture.
    if (!(peak > 0.5 * threshold)) return vec3(0.0);
    float over = peak - 0.5 * threshold;
    float kept = over < threshold ? 0.5 * over * over / threshold : peak - threshold;
    return color * (min(kept, MAX_OVER_THRESHOLD * max(threshold, 1.0)) / peak);
}

void main() {
    target = vec4(0.25 * (tap(-1.0, -1.0) + tap(1.0, -1.0) + tap(-1.0, 1.0) + tap(1.0, 1.0)), 1.0);
}
