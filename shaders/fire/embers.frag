#version 460

layout(location = 0) in vec3 streak;
layout(location = 1) flat in vec3 radiance;

layout(location = 0) out vec4 target;

void main() {
    vec2 offset = vec2(max(abs(streak.x) - streak.z, 0.0), streak.y);
    target = vec4(radiance * max(1.0 - dot(offset, offset), 0.0), 0.0);
}
