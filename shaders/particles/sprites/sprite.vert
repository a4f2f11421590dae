#version 460
// Two triangles for each sprite.
#include "../screen.glsl"
#include "sprite.glsl"

layout(set = 1, binding = 1) readonly buffer Sprites { Sprite at[]; } sprites;
layout(set = 1, binding = 2) readonly buffer Order { uint at[]; } order;

layout(push_constant) uniform Constants { uint is_sorted; };

layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 color;
layout(location = 2) flat out vec3 layer_depth_softness;

void main() {
    uint place = gl_VertexIndex / 6;
    Sprite sprite = sprites.at[is_sorted != 0 ? order.at[place] : place];
    vec2 corner = quad_corner(gl_VertexIndex), side = 2.0 * corner - 1.0;
    gl_Position = project(0, sprite.center + sprite.right * side.x + sprite.down * side.y);
    uv = mix(unpackUnorm2x16(sprite.paint.z), unpackUnorm2x16(sprite.paint.w), corner);
    color = vec4(unpackHalf2x16(sprite.paint.x), unpackHalf2x16(sprite.paint.y));
    layer_depth_softness = vec3(sprite.picture_layer, view_depth(sprite.center), sprite.softness);
}
