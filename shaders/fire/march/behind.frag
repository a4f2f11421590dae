#version 460
// Copies the picture behind the fires, for the haze to shift.

layout(set = 1, binding = 10) uniform sampler2D radiance;

layout(location = 0) out vec4 target;

void main() {
    target = texelFetch(radiance, ivec2(gl_FragCoord.xy), 0);
}
