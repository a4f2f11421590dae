#version 460
// The area of each outline.
#include "outline.glsl"

layout(location = 0) flat out uint index;

void main() {
    index = gl_VertexIndex / 6;
    vec4 area = outlines.at[index].area;
    gl_Position = vec4(mix(area.xy, area.zw, quad_corner(gl_VertexIndex)), 0.0, 1.0);
}
