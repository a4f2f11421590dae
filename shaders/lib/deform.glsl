// Morphs and skins one vertex into model space, in a compute or a vertex shader.
//
// `vertex_texture` is read as one long row. Vertex v owns texels 2v and 2v + 1:
//   position.xyz, the first texel of its lists
//   normal, tangent, influence count | dual-quaternion share << 16, morph delta count
// Its lists hold the influences (slot | weight << 16, four to a texel, heaviest first), then two
// texels for each morph delta:
//   position.xyz, target
//   normal.xy, (normal.z, tangent.x), tangent.yz as half floats
// A vertex that is not skinned counts no influences, and lists one: the slot that it follows.
#ifndef BUNRAKU_DEFORM
#define BUNRAKU_DEFORM

#include "affine.glsl"
#include "packing.glsl"

const uint VERTEX_TEXTURE_WIDTH = 4096;

layout(set = 3, binding = 0) uniform usampler2D vertex_texture;

// Where one part finds its pose.
struct Deformation {
    uint matrices;
    uint dual_quaternions;
    // Counted in floats.
    uint morph_weights;
    bool has_dual_quaternions;
    bool blends_methods;
    bool may_morph;
};

struct MeshVertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
};

// The file that includes this one says where poses come from, by defining these three.
// `first` counts vectors, three to a slot.
Affine pose_matrix(uint first);
void pose_dual_quaternion(uint first, out vec4 real, out vec4 dual, out float scale);
// `index` counts floats.
float pose_morph_weight(uint index);

uvec4 vertex_texel(uint index) {
    uvec2 texel = uvec2(index % VERTEX_TEXTURE_WIDTH, index / VERTEX_TEXTURE_WIDTH);
    return texelFetch(vertex_texture, ivec2(texel), 0);
}

// Steps through a vertex's influences. `queue` carries the rest of the current texel.
void next_influence(uint list, uint index, inout uvec4 queue, out uint slot, out float weight) {
    if (index % 4 == 0) queue = vertex_texel(list + index / 4);
    slot = queue.x & 0xffffu;
    weight = float(queue.x >> 16) * (1.0 / 65535.0);
    queue = queue.yzww;
}

void morph(inout MeshVertex vertex, uint first_weight, uint deltas, uint count) {
    for (uint i = 0; i < count; i++) {
        uvec4 first = vertex_texel(deltas + 2 * i);
        float weight = pose_morph_weight(first_weight + first.w);
        if (weight == 0.0) continue;
        uvec4 second = vertex_texel(deltas + 2 * i + 1);
        vec2 between = unpackHalf2x16(second.y);
        vertex.position += weight * uintBitsToFloat(first.xyz);
        vertex.normal += weight * vec3(unpackHalf2x16(second.x), between.x);
        vertex.tangent.xyz += weight * vec3(between.y, unpackHalf2x16(second.z));
    }
}

MeshVertex skin_linear(MeshVertex vertex, uint matrices, uint list, uint count) {
    Affine sum = Affine(vec4(0.0), vec4(0.0), vec4(0.0));
    uvec4 queue = uvec4(0);
    for (uint i = 0; i < max(count, 1); i++) {
        uint slot;
        float weight;
        next_influence(list, i, queue, slot, weight);
        Affine m = pose_matrix(matrices + 3 * slot);
        sum = Affine(sum.x + weight * m.x, sum.y + weight * m.y, sum.z + weight * m.z);
    }
    return MeshVertex(
        transform_point(sum, vertex.position),
        transform_normal(sum, vertex.normal),
        transform_tangent(sum, vertex.tangent));
}

vec3 rotate(vec4 quaternion, vec3 v) {
    return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}

MeshVertex skin_dual_quaternion(MeshVertex vertex, uint duals, uint list, uint count) {
    vec4 real = vec4(0.0), dual = vec4(0.0), heaviest = vec4(0.0);
    float scale = 0.0;
    uvec4 queue = uvec4(0);
    for (uint i = 0; i < count; i++) {
        uint slot;
        float weight;
        next_influence(list, i, queue, slot, weight);
        vec4 rotation, motion;
        float size;
        pose_dual_quaternion(duals + 3 * slot, rotation, motion, size);
        if (i == 0) heaviest = rotation;
        // q and -q are one rotation, and only those in one hemisphere blend the short way.
        float signed_weight = dot(rotation, heaviest) < 0.0 ? -weight : weight;
        real += signed_weight * rotation;
        dual += signed_weight * motion;
        scale += weight * size;
    }
    float inverse_length = inversesqrt(dot(real, real));
    real *= inverse_length;
    dual *= inverse_length;
    vec3 offset = 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    return MeshVertex(
        rotate(real, scale * vertex.position) + offset,
        rotate(real, vertex.normal),
        vec4(rotate(real, vertex.tangent.xyz), vertex.tangent.w));
}

MeshVertex mix_vertices(MeshVertex a, MeshVertex b, float share) {
    return MeshVertex(
        mix(a.position, b.position, share),
        mix(unit(a.normal), unit(b.normal), share),
        vec4(mix(unit(a.tangent.xyz), unit(b.tangent.xyz), share), a.tangent.w));
}

// The normal and tangent of the result do not have unit length.
MeshVertex deform(uint index, Deformation pose) {
    uvec4 first = vertex_texel(2 * index), second = vertex_texel(2 * index + 1);
    uint list = first.w, count = second.z & 0xffffu;
    MeshVertex vertex = MeshVertex(
        uintBitsToFloat(first.xyz), unpack_direction(second.x), unpack_tangent(second.y));
    if (pose.may_morph && second.w != 0) {
        vertex.normal = unit(vertex.normal);
        vertex.tangent.xyz = unit(vertex.tangent.xyz);
        morph(vertex, pose.morph_weights, list + (max(count, 1) + 3) / 4, second.w);
    }

    float share = pose.blends_methods ? float(second.z >> 16) * (1.0 / 65535.0) : 1.0;
    if (!pose.has_dual_quaternions || count == 0) share = 0.0;
    MeshVertex result = vertex;
    if (share < 1.0) result = skin_linear(vertex, pose.matrices, list, count);
    if (share > 0.0) {
        MeshVertex dual = skin_dual_quaternion(vertex, pose.dual_quaternions, list, count);
        result = mix_vertices(result, dual, share);
        result.tangent.w = share < 1.0 ? result.tangent.w : dual.tangent.w;
    }
    return result;
}

#endif
