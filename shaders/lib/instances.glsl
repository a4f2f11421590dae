// The models in the scene and their palettes.
#ifndef BUNRAKU_INSTANCES
#define BUNRAKU_INSTANCES

#include "affine.glsl"
#include "frame.glsl"

// An offset that points nowhere.
const uint ABSENT = 0xffffffffu;
// A draw's record holds its part's index above this many bits of its first morph weight.
const uint PART_SHIFT = 17;

struct Instance {
    // Model to world. The translation is completed by `translation_low`.
    Affine transform;
    vec3 translation_low;
    // Differs between any two poses, of this instance or another.
    uint pose_version;
    // The posed bounds, in model space.
    vec3 bounds_center;
    // Offsets into `palettes`: three vectors a slot, and for weights four to a vector.
    uint matrices;
    vec3 bounds_extent;
    uint dual_quaternions;
    mat2x4 parameters;
    uint morph_weights;
    // Whether each vertex chooses its own mix of linear and dual-quaternion skinning.
    uint blends_methods;
    // How far a material hook may move a vertex, in metres.
    float margin;
    // The lowest bit says whether it casts shadows, and its mark stands above that.
    uint shadow_and_mark;
};

layout(set = 0, binding = 1) readonly buffer Instances { Instance at[]; } instances;
layout(set = 0, binding = 2) readonly buffer Palettes { vec4 at[]; } palettes;

Affine palette_matrix(uint matrices, uint slot) {
    uint first = matrices + 3 * slot;
    return Affine(palettes.at[first], palettes.at[first + 1], palettes.at[first + 2]);
}

uint instance_mark(uint instance) {
    return instances.at[instance].shadow_and_mark >> 1;
}

// Model space to camera-relative world space.
Affine instance_transform(uint instance) {
    Affine m = instances.at[instance].transform;
    // The large terms must cancel before the small ones are added.
    precise vec3 high = translation(m) - frame.camera_high;
    precise vec3 origin = high + (instances.at[instance].translation_low - frame.camera_low);
    return Affine(vec4(m.x.xyz, origin.x), vec4(m.y.xyz, origin.y), vec4(m.z.xyz, origin.z));
}

#endif
