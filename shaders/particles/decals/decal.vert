#version 460
// The far faces of each decal's box, which cover it on the screen even with the camera inside.
#include "../screen.glsl"
#include "decal.glsl"

layout(location = 0) flat out uint index;

void main() {
    index = gl_VertexIndex / 36;
    uint face = gl_VertexIndex / 6 % 6, axis = face / 2;
    float side = float(face % 2) * 2.0 - 1.0;
    vec3 corner = vec3((2.0 * quad_corner(gl_VertexIndex) - 1.0) * vec2(side, 1.0), side);
    corner = axis == 0 ? corner.zxy : axis == 1 ? corner.yzx : corner;
    vec3 position = decals.at[index].center;
    for (int i = 0; i < 3; i++) position += decals.at[index].axes[i].xyz * (decals.at[index].axes[i].w * corner[i]);
    gl_Position = project(0, position);
    // Depth is not tested, and no far plane may cut the box.
    gl_Position.z = 0.0;
}
