#version 460

layout(location = 0) in vec3 offset_darkness;
layout(location = 0) out vec4 target;

void main() {
    float within = max(1.0 - dot(offset_darkness.xy, offset_darkness.xy), 0.0);
    target = vec4(0.0, 0.0, 0.0, offset_darkness.z * within * within * within);
}
