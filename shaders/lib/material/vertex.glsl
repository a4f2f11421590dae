// The vertex stage of every mesh pipeline.
#include "../skinning.glsl"
#include "interface.glsl"

layout(location = 0) in vec3 mesh_position;
layout(location = 1) in uvec2 mesh_normal_tangent;
layout(location = 2) in vec4 mesh_uvs;
layout(location = 3) in vec4 mesh_color;
// A DrawRecord, which culling wrote for this instance of the draw.
layout(location = 4) in vec4 record_x;
layout(location = 5) in vec4 record_y;
layout(location = 6) in vec4 record_z;
// Instance, pool offset, first slot, first morph weight | part << PART_SHIFT.
layout(location = 7) in uvec4 record;

layout(set = 1, binding = 0) readonly buffer PoolPositions { float at[]; } pool_positions;
layout(set = 1, binding = 1) readonly buffer PoolDirections { uvec2 at[]; } pool_directions;

layout(push_constant) uniform Constants { uint view; };

// The colour pass must meet the depth pass exactly.
invariant gl_Position;

MeshVertex fetch_vertex() {
    if (SOURCE == SOURCE_VERTEX_SKINNING) {
        Deformation pose = part_deformation(record.x, record.z, record.w % (1u << PART_SHIFT));
        return deform(gl_VertexIndex - gl_BaseVertex, pose);
    }
    vec3 position = mesh_position;
    uvec2 directions = mesh_normal_tangent;
    if (SOURCE == SOURCE_POOL) {
        uint index = record.y + gl_VertexIndex;
        position = vec3(
            pool_positions.at[3 * index],
            pool_positions.at[3 * index + 1],
            pool_positions.at[3 * index + 2]);
        directions = pool_directions.at[index];
    }
    return MeshVertex(position, unpack_direction(directions.x), unpack_tangent(directions.y));
}

void main() {
    Affine to_world = Affine(record_x, record_y, record_z);
    MeshVertex model = fetch_vertex();
    vec3 position = transform_point(to_world, model.position);
    vec3 normal = unit(transform_normal(to_world, model.normal));

#ifdef HAS_HOOKS
    vec3 origin = translation(instance_transform(record.x));
    mat2x4 parameters = instances.at[record.x].parameters;
    hook_bind_position = mesh_position;
    hook_origin = origin;
    hook_parameters = parameters;
    uint part = record.w >> PART_SHIFT;
    hook_part = part;
#ifdef HAS_MOVE_VERTEX
    Vertex vertex = Vertex(position, normal, origin, mesh_position, mesh_uvs.xy, parameters, part);
    move_vertex(vertex);
    position = vertex.position;
    normal = vertex.normal;
#endif
#endif

    gl_Position = project(view, position);
#ifdef WRITES_MARK
    mark = instance_mark(record.x);
#endif

#ifdef DEPTH_ONLY
#ifndef HAS_KEEP_FRAGMENT
    if (!ALPHA_MASK) return;
#endif
    normal = vec3(0.0);
#endif
    position_u = vec4(position, mesh_uvs.x);
    normal_v = vec4(FLAT_SHADED ? vec3(0.0) : normal, mesh_uvs.y);
    if (NORMAL_MAP) {
        vec4 tangent = transform_tangent(to_world, model.tangent);
        world_tangent = vec4(unit(tangent.xyz), tangent.w);
    }
    if (VERTEX_COLORS) vertex_color = mesh_color;
    if (UV_TRANSFORMS) second_uv = mesh_uvs.zw;
}
