#version 460
// A square on the ground for each blot.
#include <bunraku/frame.glsl>
#include "../quad.glsl"

struct Blot {
    vec3 center;
    float radius;
    vec3 normal;
    float darkness;
};

layout(set = 1, binding = 0) readonly buffer Blots { Blot at[]; } blots;

layout(location = 0) out vec3 offset_darkness;

// Metres. Leaves and bumps up to this high are darkened with the ground.
const float CLEARANCE = 0.045;

void main() {
    Blot blot = blots.at[gl_VertexIndex / 6];
    vec2 offset = quad_corner(gl_VertexIndex) * 2.0 - 1.0;
    vec3 across = normalize(cross(blot.normal, vec3(0.0, 0.0, 1.0)) + vec3(1e-4, 0.0, 0.0));
    vec3 position = blot.center + blot.radius * (offset.x * across + offset.y * cross(across, blot.normal));
    // Moved toward the camera, it covers the same pixels and wins the depth test against the ground.
    vec3 toward = direction_to_camera(position);
    float lift = CLEARANCE / max(dot(toward, blot.normal), 0.1);
    gl_Position = project(0, position + toward * min(lift, 0.5 * length(position)));
    offset_darkness = vec3(offset, blot.darkness);
}
