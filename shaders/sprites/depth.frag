#version 460
// Enters the sprites into the frame's depth image.

layout(set = 1, binding = 0) uniform sampler2D depths;

layout(location = 0) in vec2 uv;

void main() {
    gl_FragDepth = textureLod(depths, uv, 0.0).r;
}
