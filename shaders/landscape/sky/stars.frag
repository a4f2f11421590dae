#version 460

layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec3 radiance;
layout(location = 0) out vec4 target;

void main() {
    target = vec4(radiance * max(exp(-dot(offset, offset)) - exp(-4.0), 0.0), 0.0);
}
