#version 460
// Blurs by the distance from the plane of focus, and leaves a deep band around that sharp.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

layout(set = 1, binding = 0) uniform sampler2D source;
layout(set = 1, binding = 1) uniform sampler2D depth;

layout(push_constant) uniform Constants {
    float near;
    float focus;
    float strength;
};

// The metres from the focus at which the blur starts, and at which it is whole.
const vec2 BAND = vec2(3.2, 7.5);
// A share of the picture's height.
const float RADIUS = 0.005;
const int TAPS = 10;
const float GOLDEN_ANGLE = 2.39996;

float blur_at(ivec2 pixel) {
    float distance = near / max(texelFetch(depth, pixel, 0).r, 1e-6);
    return smoothstep(BAND.x, BAND.y, abs(distance - focus));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), size = textureSize(source, 0);
    float blur = blur_at(pixel), radius = blur * strength * RADIUS * float(size.y);
    vec4 sum = vec4(texelFetch(source, pixel, 0).rgb, 1.0);
    for (int tap = 0; tap < TAPS; tap++) {
        float angle = GOLDEN_ANGLE * float(tap);
        vec2 offset = vec2(cos(angle), sin(angle)) * sqrt((float(tap) + 0.5) / float(TAPS));
        ivec2 at = clamp(ivec2(gl_FragCoord.xy + offset * radius), ivec2(0), size - 1);
        // What is sharp does not spill onto what is not.
        float weight = min(blur_at(at) / max(blur, 1e-3), 1.0);
        sum += vec4(texelFetch(source, at, 0).rgb, 1.0) * weight;
    }
    target = vec4(sum.rgb / sum.a, 1.0);
}
