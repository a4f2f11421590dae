#version 460
// Adds bloom, exposes, and maps radiance to the display's sRGB.
#include <bunraku/color.glsl>

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

layout(set = 1, binding = 0) uniform sampler2D radiance;
layout(set = 1, binding = 1) uniform sampler2D bloom;

layout(push_constant) uniform Constants {
    float exposure;
    float bloom_strength;
    uint curve;
};

const uint CURVE_NEUTRAL = 0;
const uint CURVE_FILMIC = 1;

// The Khronos PBR Neutral curve: base colours pass unchanged and highlights fade to white.
vec3 neutral(vec3 color) {
    const float REFLECTANCE = 0.04, KNEE = 0.76, DESATURATION = 0.15;
    float darkest = min(min(color.r, color.g), min(color.b, 2.0 * REFLECTANCE));
    color -= darkest - darkest * darkest / (4.0 * REFLECTANCE);
    float peak = brightest(color);
    if (peak <= KNEE) return color;
    float mapped = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    float saturation = 1.0 / (1.0 + DESATURATION * (peak - mapped));
    return mix(vec3(mapped), color * (mapped / peak), saturation);
}

// A sigmoid for each channel that keeps middle grey: bright colours shift toward white, as on film.
vec3 filmic(vec3 color) {
    const float CONTRAST = 1.5, GREY = 0.18;
    vec3 raised = pow(color / GREY, vec3(CONTRAST));
    return raised / (raised + (1.0 / GREY - 1.0));
}

void main() {
    vec3 color = texelFetch(radiance, ivec2(gl_FragCoord.xy), 0).rgb;
    if (bloom_strength > 0.0) color += bloom_strength * textureLod(bloom, uv, 0.0).rgb;
    color = clamp(color * exposure, 0.0, MAX_RADIANCE);
    if (curve == CURVE_NEUTRAL) color = neutral(color);
    if (curve == CURVE_FILMIC) color = filmic(color);
    // Under half a step of noise hides banding and leaves exact values exact.
    float dither = (pixel_noise(gl_FragCoord.xy) - 0.5) * (0.9 / 255.0);
    target = vec4(encode_srgb(min(color, 1.0)) + dither, 1.0);
}
