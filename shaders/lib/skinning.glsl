// Deforms the parts of the scene's instances by their palettes.
#ifndef BUNRAKU_SKINNING
#define BUNRAKU_SKINNING

#include "deform.glsl"
#include "instances.glsl"

Affine pose_matrix(uint first) {
    return palette_matrix(first, 0);
}

void pose_dual_quaternion(uint first, out vec4 real, out vec4 dual, out float scale) {
    real = palettes.at[first];
    dual = palettes.at[first + 1];
    scale = palettes.at[first + 2].x;
}

float pose_morph_weight(uint index) {
    return palettes.at[index / 4][index % 4];
}

Deformation part_deformation(uint instance, uint first_slot, uint first_morph_weight) {
    uint duals = instances.at[instance].dual_quaternions;
    return Deformation(
        instances.at[instance].matrices + 3 * first_slot,
        duals + 3 * first_slot,
        4 * instances.at[instance].morph_weights + first_morph_weight,
        duals != ABSENT,
        instances.at[instance].blends_methods != 0,
        true);
}

#endif
