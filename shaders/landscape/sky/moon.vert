#version 460
// A square around the direction that the light comes from.
#include "../quad.glsl"
#include "moon.glsl"

layout(location = 0) out vec2 offset;
layout(location = 1) out vec3 ray;

void main() {
    offset = (quad_corner(gl_VertexIndex) * 2.0 - 1.0) * HALO_RADIUS;
    ray = frame.sun_direction + moon_radius * (offset.x * frame.sun_right + offset.y * frame.sun_up);
    vec4 clip = frame.clip_from_world[0] * vec4(ray, 0.0);
    gl_Position = vec4(clip.xy, 0.0, clip.w);
}
