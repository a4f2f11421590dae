// Morphs and skins one vertex into model space, in a compute or a vertex shader.
//
// `vertex_texture` is read as one long row. Vertex v owns texels 2v and 2v + 1:
//   position.xyz, the first texel of its lists
//   normal, tangent, influence count | dual-quaternion share << 16, morph delta count
// Its lists hold the influences (slot | weight << 16, four to a texel, heaviest first), then two
// texels for each morph delta:
//   position.xyz, target
//   normal.xy, (normal.z, tangent.x), tangent.yz as half floats
// A vertex without influences follows the part's first slot.
#ifndef BUNRAKU_SKINNING
#define BUNRAKU_SKINNING

#include "instances.glsl"
#include "packing.glsl"

const uint VERTEX_TEXTURE_WIDTH = 4096;

layout(set = 3, binding = 0) uniform usampler2D vertex_texture;

// Where one part finds its pose in `palettes`.
struct Deformation {
    uint matrices;
    // ABSENT where matrices are used alone.
    uint dual_quaternions;
    // Counted in floats.
    uint morph_weights;
    bool blends_methods;
};

struct MeshVertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
};

Deformation part_deformation(uint instance, uint first_slot, uint first_morph_weight) {
    uint duals = instances.at[instance].dual_quaternions;
    return Deformation(
        instances.at[instance].matrices + 3 * first_slot,
        duals == ABSENT ? ABSENT : duals + 3 * first_slot,
        4 * instances.at[instance].morph_weights + first_morph_weight,
        instances.at[instance].blends_methods != 0);
}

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
        uint index = first_weight + first.w;
        float weight = palettes.at[index / 4][index % 4];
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
    if (count == 0) sum = palette_matrix(matrices, 0);
    uvec4 queue = uvec4(0);
    for (uint i = 0; i < count; i++) {
        uint slot;
        float weight;
        next_influence(list, i, queue, slot, weight);
        Affine m = palette_matrix(matrices, slot);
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
        uint first = duals + 3 * slot;
        vec4 rotation = palettes.at[first];
        if (i == 0) heaviest = rotation;
        // q and -q are one rotation, and only those in one hemisphere blend the short way.
        float signed_weight = dot(rotation, heaviest) < 0.0 ? -weight : weight;
        real += signed_weight * rotation;
        dual += signed_weight * palettes.at[first + 1];
        scale += weight * palettes.at[first + 2].x;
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
    if (second.w != 0) {
        vertex.normal = unit(vertex.normal);
        vertex.tangent.xyz = unit(vertex.tangent.xyz);
        morph(vertex, pose.morph_weights, list + (count + 3) / 4, second.w);
    }

    float share = pose.blends_methods ? float(second.z >> 16) * (1.0 / 65535.0) : 1.0;
    if (pose.dual_quaternions == ABSENT || count == 0) share = 0.0;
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
