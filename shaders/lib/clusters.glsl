// Point lights, and the grid of frustum cells that lists them.
#ifndef BUNRAKU_CLUSTERS
#define BUNRAKU_CLUSTERS

#include "frame.glsl"

const uvec3 CLUSTER_GRID = uvec3(16, 9, 24);
// Slice 0 ends at this view depth in metres, and each later one is 2^(1/2) times as far.
const float FIRST_SLICE_END = 0.5;
const float SLICES_PER_DOUBLING = 2.0;

struct PointLight {
    vec3 position;
    float range;
    // Radiant intensity.
    vec3 color;
    float radius;
};

layout(set = 0, binding = 4) readonly buffer PointLights { PointLight at[]; } point_lights;

// A cluster holds one bit for each light.
uint words_per_cluster() {
    return (frame.light_count + 31) / 32;
}

uint first_cluster_word(uvec3 cell) {
    return ((cell.z * CLUSTER_GRID.y + cell.y) * CLUSTER_GRID.x + cell.x) * words_per_cluster();
}

uvec3 cluster_at(vec2 pixel, float depth) {
    float slice = log2(max(depth / FIRST_SLICE_END, 0.5)) * SLICES_PER_DOUBLING + 1.0;
    vec3 cell = vec3(pixel * frame.inverse_size * vec2(CLUSTER_GRID.xy), slice);
    return uvec3(clamp(cell, vec3(0.0), vec3(CLUSTER_GRID - 1)));
}

#endif
