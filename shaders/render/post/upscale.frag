#version 460
// Enlarges the finished picture with one filtered read. That is moved toward the nearest texel by
// as much as gives an edge the slope that a Catmull-Rom filter would, and no halo can ring it.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

layout(set = 1, binding = 0) uniform sampler2D picture;

void main() {
    vec2 size = vec2(textureSize(picture, 0));
    vec2 position = uv * size - 0.5, corner = floor(position), t = position - corner;
    target = textureLod(picture, (corner + 0.5 + t * (0.5 + t * (1.5 - t))) / size, 0.0);
}
