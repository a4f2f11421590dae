// A member at a mesh level. The engine's own fragment stage follows.
#define VERTEX_STAGE
#include <bunraku/material/interface.glsl>
#include "posing.glsl"

layout(constant_id = 4) const bool DEPTH_ONLY = false;

layout(location = 0) in vec4 mesh_uvs;
layout(location = 1) in vec4 mesh_color;
layout(location = 2) in uvec2 part_vertex;
layout(location = 3) in uint entry;

layout(push_constant) uniform Constants { uint view; };

void main() {
    uint part = part_vertex.x;
    Member member = members.at[entry & INDEX_MASK];
    if (!member_shows_part(member, part)) {
        gl_Position = vec4(2.0, 2.0, 0.0, 1.0);
        return;
    }
    Affine to_world = member_transform(member);
    MeshVertex model = posed_vertex(member, entry, part_vertex.y);
    vec3 position = transform_point(to_world, model.position);
    gl_Position = project(view, position);
    if (DEPTH_ONLY && !ALPHA_MASK) return;

    vec3 normal = FLAT_SHADED || DEPTH_ONLY ? vec3(0.0) : unit(transform_vector(to_world, model.normal));
    position_u = vec4(position, mesh_uvs.x);
    normal_v = vec4(normal, mesh_uvs.y);
    if (NORMAL_MAP) world_tangent = vec4(unit(transform_vector(to_world, model.tangent.xyz)), model.tangent.w);
    vertex_color = vec4(mesh_color.rgb * tint_of(member, part), mesh_color.a);
    if (UV_TRANSFORMS) second_uv = mesh_uvs.zw;
#ifdef HAS_HOOKS
    hook_bind_position = vec3(0.0);
    hook_origin = vec3(0.0);
    // The tint is in the vertex colour already.
    hook_parameters = mat2x4(crowd.coat, vec4(0.0));
    hook_part = 0;
#endif
}
