#version 460
// An evening sky above a sea of clouds, which pass as the camera turns.
#include <bunraku/frame.glsl>
#include "noise.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

const vec3 ZENITH = vec3(0.05, 0.11, 0.3);
const vec3 MIDDLE = vec3(0.26, 0.25, 0.48);
const vec3 HORIZON = vec3(0.95, 0.52, 0.36);
const vec3 CLOUD_LIGHT = vec3(1.0, 0.7, 0.55);
const vec3 CLOUD_SHADE = vec3(0.3, 0.25, 0.47);

void main() {
    vec3 color = mix(mix(ZENITH, MIDDLE, smoothstep(-0.1, 0.35, uv.y)), HORIZON, smoothstep(0.15, 0.65, uv.y));
    vec2 heading = normalize(frame.camera_forward.xz);
    vec2 point = vec2((uv.x - 0.5) * frame.size.x * frame.inverse_size.y, uv.y);
    for (int bank = 0; bank < 3; bank++) {
        // Each bank is a ring around the camera, so it meets itself after a whole turn.
        float nearness = float(bank), angle = atan(heading.x, heading.y) - 1.2 * point.x + 0.004 * frame.time * (1.0 + nearness);
        vec2 ring = vec2(cos(angle), sin(angle)) * (5.5 - 1.3 * nearness) + 20.0 * nearness;
        float puffs = 0.7 * noise(ring) + 0.3 * sqrt(abs(2.0 * noise(3.0 * ring) - 1.0));
        float under = point.y - (0.66 + 0.16 * nearness - (0.12 + 0.04 * nearness) * puffs);
        vec3 cloud = mix(CLOUD_LIGHT, CLOUD_SHADE, min(0.22 * nearness + 0.75 * smoothstep(-0.02, 0.17, under), 1.0));
        color = mix(color, cloud, smoothstep(0.0, 0.012, under));
    }
    target = vec4(color, 0.0);
}
