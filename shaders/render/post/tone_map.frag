#version 460
// Adds bloom, exposes, maps radiance to the display's sRGB, and grades that.
#include <bunraku/color.glsl>

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

layout(set = 1, binding = 0) uniform sampler2D radiance;
layout(set = 1, binding = 1) uniform sampler2D bloom;

layout(push_constant) uniform Constants {
    vec3 exposure;
    float bloom_strength;
    vec3 black;
    uint curve;
    vec3 white;
    float added_contrast;
    float added_saturation;
    float vignette;
    float grain;
    uint grain_seed;
};

// The neutral curve with no grade, vignette or grain, which halves a software driver's time.
layout(constant_id = 0) const bool IS_PLAIN = false;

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

// For 0 to 1. A polynomial in the fourth root, which is within 1/40 of an 8-bit step of the curve,
// and spares a software driver a fifth of this pass.
vec3 shown_as_srgb(vec3 color) {
    vec3 root = sqrt(sqrt(color));
    vec3 curve = (((0.07755688 * root - 0.32482788) * root + 1.11204771) * root + 0.20050666) * root - 0.06522872;
    return mix(curve, color * 12.92, lessThan(color, vec3(0.0031308)));
}

// From 1 in the middle of the picture, where it is flat, down to the corners.
float light_through_lens() {
    float out2 = 2.0 * dot(uv - 0.5, uv - 0.5);
    return 1.0 - vignette * out2 * out2 * (3.0 - 2.0 * out2);
}

// From -1 to 1.
float film_grain() {
    uint bits = uint(gl_FragCoord.x) * 0x9e3779b1u + uint(gl_FragCoord.y) * 0x85ebca77u + grain_seed * 0xc2b2ae3du;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    return float(int((bits ^ (bits >> 12)) * 0x297a2d39u)) / 2147483648.0;
}

vec3 graded(vec3 shown) {
    shown = clamp(shown + added_saturation * (shown - luminance(shown)), 0.0, 1.0);
    shown += (4.0 * added_contrast) * shown * (1.0 - shown) * (shown - 0.5);
    return (black + (white - black) * shown) * (1.0 + grain * film_grain());
}

void main() {
    vec3 color = texelFetch(radiance, ivec2(gl_FragCoord.xy), 0).rgb;
    if (bloom_strength > 0.0) color += bloom_strength * textureLod(bloom, uv, 0.0).rgb;
    color = clamp(color * exposure * (IS_PLAIN ? 1.0 : light_through_lens()), 0.0, MAX_RADIANCE);
    if (IS_PLAIN || curve == CURVE_NEUTRAL) color = neutral(color);
    else if (curve == CURVE_FILMIC) color = filmic(color);
    vec3 shown = shown_as_srgb(min(color, 1.0));
    if (!IS_PLAIN) shown = graded(shown);
    // Under half a step of noise hides banding and leaves exact values exact.
    float dither = (pixel_noise(gl_FragCoord.xy) - 0.5) * (0.9 / 255.0);
    target = vec4(shown + dither, 1.0);
}
