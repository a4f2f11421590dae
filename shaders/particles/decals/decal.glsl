// A box that paints the ground inside it. `src/decals/passes.rs` writes the struct.
#ifndef EFFECTS_DECAL
#define EFFECTS_DECAL

struct Decal {
    // Unit vectors, with Y away from the ground, and in w half the box's size along each.
    vec4 axes[3];
    vec3 center;
    // The radius of a ring's hole, and below the width of its soft edges, as shares of its radius.
    float hole;
    vec4 color;
    vec3 picture;
    float softness;
    // Radians to each side of +Z.
    float arc;
    float roughness;
    uint glows;
    uint padding;
};

layout(set = 1, binding = 1) readonly buffer Decals { Decal at[]; } decals;

#endif
