// Light from the sky.
#ifndef BUNRAKU_SKY
#define BUNRAKU_SKY

#include "frame.glsl"

// Mip 0 is the sky as seen, and the last is as a surface of SKY_MAP_ROUGHNESS reflects it.
layout(set = 0, binding = 6) uniform samplerCube sky_map;

// Rougher reflections come from the harmonics, which cost no texture read.
const float SKY_MAP_ROUGHNESS = 0.7;

// `bands` weighs the linear and the quadratic band, which sets the blur.
vec3 blurred_sky(vec3 d, vec2 bands) {
    vec3 linear = frame.sky_harmonics[1].rgb * d.x + frame.sky_harmonics[2].rgb * d.y
        + frame.sky_harmonics[3].rgb * d.z;
    vec3 quadratic = frame.sky_harmonics[4].rgb * (d.x * d.y)
        + frame.sky_harmonics[5].rgb * (d.y * d.z)
        + frame.sky_harmonics[6].rgb * (d.x * d.z)
        + frame.sky_harmonics[7].rgb * (3.0 * d.z * d.z - 1.0)
        + frame.sky_harmonics[8].rgb * (d.x * d.x - d.y * d.y);
    return max(frame.sky_harmonics[0].rgb + bands.x * linear + bands.y * quadratic, 0.0);
}

// The radiance of a white diffuse surface under the sky.
vec3 sky_diffuse(vec3 normal) {
    if (frame.sky_last_mip == 0.0) return frame.sky_harmonics[0].rgb;
    return blurred_sky(normal, vec2(2.0 / 3.0, 1.0 / 4.0));
}

vec3 sky_reflection(vec3 direction, float roughness) {
    if (frame.sky_last_mip == 0.0) return frame.sky_harmonics[0].rgb;
    float rough = clamp((roughness - SKY_MAP_ROUGHNESS) / (1.0 - SKY_MAP_ROUGHNESS), 0.0, 1.0);
    vec3 light = blurred_sky(direction, mix(vec2(0.76, 0.42), vec2(2.0 / 3.0, 1.0 / 4.0), rough));
    float level = roughness / SKY_MAP_ROUGHNESS;
    if (level < 1.0) {
        vec3 sharp = textureLod(sky_map, direction, level * frame.sky_last_mip).rgb;
        light = mix(sharp * frame.sky_intensity, light, smoothstep(0.8, 1.0, level));
    }
    return light;
}

// Fades what is far away into the sky behind it.
vec3 add_haze(vec3 color, vec3 position) {
    if (frame.haze_density == 0.0) return color;
    float thickness = length(position) * frame.haze_density;
    float clarity = exp(-thickness * thickness);
    if (clarity > 0.998) return color;
    vec3 behind = textureLod(sky_map, -direction_to_camera(position), 0.0).rgb;
    return mix(behind * frame.sky_intensity, color, clarity);
}

#endif
