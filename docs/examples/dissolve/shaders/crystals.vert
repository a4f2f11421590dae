#version 460
// A ring of turning octahedra, made with no vertex buffer.
#include <bunraku/frame.glsl>

layout(push_constant) uniform Constants { uint view; uint count; };

layout(location = 0) out vec3 position;

invariant gl_Position;

const float RING_RADIUS = 1.25;
const vec3 HALF_SIZE = vec3(0.1, 0.24, 0.1);

void main() {
    // Each face is one octant, and those that mirror it swap two corners to keep their winding.
    int face = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
    vec3 octant = 1.0 - 2.0 * vec3(face & 1, (face >> 1) & 1, face >> 2);
    if (octant.x * octant.y * octant.z < 0.0) corner = 2 - corner;
    vec3 local = vec3(equal(ivec3(corner), ivec3(0, 1, 2))) * octant * HALF_SIZE;

    float angle = 2.0 * PI * gl_InstanceIndex / count + 0.4 * frame.time;
    local.xz = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * (local.xz + vec2(RING_RADIUS, 0.0));
    local.y += 0.45 + 0.08 * sin(3.0 * angle);
    position = relative_to_camera(local);
    gl_Position = project(view, position);
}
