#version 460
// The night sky, and clouds whose thin edges the moon shines through.
#include <bunraku/color.glsl>
#include "clouds.glsl"

layout(location = 0) in vec3 ray;
layout(location = 1) in vec3 clear_sky;
layout(location = 0) out vec4 target;

void main() {
    vec3 direction = normalize(ray);
    float depth = cloud_depth(direction);
    float away = 1.0 - dot(direction, frame.sun_direction);
    float silver = 0.012 + 0.05 / (1.0 + 14.0 * away) + 0.22 / (1.0 + 170.0 * away);
    vec3 cloud = 0.6 * clear_sky + frame.sun_color * (silver * (1.0 - 0.85 * depth) * 0.6);
    target = vec4(min(mix(clear_sky, cloud, smoothstep(0.0, 0.5, depth)), MAX_RADIANCE), 1.0);
}
