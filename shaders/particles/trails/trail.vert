#version 460
// Two triangles between each rung of a ribbon and the next.
#include "../glow.glsl"
#include "../pictures.glsl"
#include "../screen.glsl"

// As in `src/trails/ribbon.rs`.
struct Rung {
    vec3 from;
    // From 0 at the head to 1 at the tail.
    float age;
    vec3 to;
    uint follows_on;
    vec4 color;
    vec3 picture;
    uint flags;
};

const uint RUNG_COVERS = 1;
const uint RUNG_IS_BLADE = 2;

layout(set = 1, binding = 1) readonly buffer Rungs { Rung at[]; } rungs;

// The age, and from 0 to 1 across.
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;
layout(location = 2) flat out vec4 extent_layer_is_blade;

void main() {
    uint first = gl_VertexIndex / 6;
    vec2 corner = quad_corner(gl_VertexIndex) * float(rungs.at[first + 1].follows_on);
    Rung rung = rungs.at[first + uint(corner.x)];
    vec3 position = mix(rung.from, rung.to, corner.y);
    gl_Position = project(0, position);
    uv = vec2(rung.age, corner.y);
    color = through_haze(rung.color, float((rung.flags & RUNG_COVERS) != 0), position);
    extent_layer_is_blade = vec4(picture_extent(rung.picture), rung.picture.z, rung.flags & RUNG_IS_BLADE);
}
