// What the sky's two passes share.
#include <bunraku/sky.glsl>

// Four independent, tiling noises.
layout(set = 1, binding = 0) uniform sampler2D noise;

layout(push_constant) uniform Constants {
    vec2 cloud_drift;
    float cloudiness;
    // The tangent of the moon's angular radius.
    float moon_radius;
    vec3 moon_color;
    float star_brightness;
    // Toward what lights the moon, in the axes of its disc.
    vec3 moon_light;
};

// From 0 in the clear to 1 in the thick of a cloud.
float cloud_depth(vec3 direction) {
    vec2 uv = direction.xz / (max(direction.y, 0.0) + 0.1) * vec2(0.07, 0.1) + cloud_drift;
    float value = textureLod(noise, uv, 0.0).r + 0.3 * (textureLod(noise, 4.0 * uv + cloud_drift, 0.0).g - 0.5);
    float depth = (value - 0.9 + 0.8 * cloudiness) * 2.5;
    return clamp(depth, 0.0, min(8.0 * cloudiness, 1.0)) * smoothstep(0.02, 0.2, direction.y);
}
