#version 460
// Paints a sprite, and fades it where the scene is close behind it.
#include "../pictures.glsl"
#include "../screen.glsl"

layout(set = 1, binding = 3) uniform sampler2D depths;

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in vec3 layer_depth_softness;

layout(location = 0) out vec4 target;

void main() {
    float gap = view_depth(position_at(depths, ivec2(gl_FragCoord.xy))) - layer_depth_softness.y;
    float fade = smoothstep(0.0, layer_depth_softness.z, gap);
    target = color * texture(pictures, vec3(uv, layer_depth_softness.x)) * fade;
}
