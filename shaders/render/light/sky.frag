#version 460
// The background: the sky and the sun's disc.
#include <bunraku/color.glsl>
#include <bunraku/sky.glsl>

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

layout(push_constant) uniform Constants {
    // Radiance of the disc for each unit of the sun's light. 0 where the sky's image shows its own.
    float disc_brightness;
};

// Radians. About twice the real sun's, which would be a few pixels.
const float DISC_RADIUS = 0.01;

void main() {
    vec3 direction = -direction_to_camera(unproject(uv, 1.0));
    vec3 color = textureLod(sky_map, direction, 0.0).rgb * frame.sky_intensity;
    float disc = 1.0 - smoothstep(0.8, 1.2, distance(direction, frame.sun_direction) / DISC_RADIUS);
    color += frame.sun_color * (disc_brightness * disc * step(0.0, direction.y));
    target = vec4(min(color, MAX_RADIANCE), 1.0);
}
