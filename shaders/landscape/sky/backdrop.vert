#version 460
// A coarse grid over the picture: the sky's gradient is smooth enough to read at its corners.
#include <bunraku/sky.glsl>
#include "../quad.glsl"

layout(location = 0) out vec3 ray;
layout(location = 1) out vec3 clear_sky;

const uvec2 GRID = uvec2(16, 24);

void main() {
    uint cell = gl_VertexIndex / 6;
    vec2 uv = (vec2(cell % GRID.x, cell / GRID.x) + quad_corner(gl_VertexIndex)) / vec2(GRID);
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
    ray = mix(frame.camera_forward, unproject(uv, 1.0), frame.perspective);
    clear_sky = textureLod(sky_map, ray, 0.0).rgb * frame.sky_intensity;
}
