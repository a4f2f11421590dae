#version 460
// Shapes a ribbon across its width.
#include "../pictures.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 2) flat in vec4 extent_layer_is_blade;

layout(location = 0) out vec4 target;

// The share of a blade's length over which the ribbon's outer edge is softened.
const float TIP = 0.04;

// Brightest along the tip's path, toward which it narrows with age.
float crescent(float age, float across) {
    float body = clamp((across - 0.85 * age) / (1.0 - 0.85 * age), 0.0, 1.0);
    return body * body * body * smoothstep(0.0, TIP, 1.0 - across);
}

float cord(float across) {
    float arch = max(4.0 * across * (1.0 - across), 0.0);
    return arch * arch;
}

void main() {
    vec2 extent = extent_layer_is_blade.xy;
    vec4 painted = texture(pictures, vec3(vec2(uv.x, 1.0 - uv.y) * extent, extent_layer_is_blade.z));
    float plain = extent_layer_is_blade.w != 0.0 ? crescent(uv.x, uv.y) : cord(uv.y);
    target = color * (extent.x > 0.0 ? painted : vec4(plain));
}
