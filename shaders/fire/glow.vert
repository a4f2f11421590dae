#version 460
// The far faces of each piece's box, which cover it on the screen even with the camera inside.
#include "burn.glsl"
#include "pieces.glsl"

layout(location = 0) flat out uint index;

void main() {
    index = gl_InstanceIndex;
    Piece piece = pieces.at[index];
    uint face = gl_VertexIndex / 6, axis = face / 2;
    vec2 across = quad_corner(gl_VertexIndex);
    bool is_mirrored = determinant(mat3(piece.to_world)) < 0.0;
    vec3 corner = vec3((face % 2 == 0) != is_mirrored ? across.yx : across, face % 2);
    corner = axis == 0 ? corner.zxy : axis == 1 ? corner.yzx : corner;
    gl_Position = project(0, vec4(corner * (vec3(piece.size) + 1.0) - 1.0, 1.0) * piece.to_world);
    // Depth is not tested, and no far plane may cut the box.
    gl_Position.z = 0.0;
}
