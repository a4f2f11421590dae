// Point and spot lights, and the grid of frustum cells that lists them.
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

struct SpotLight {
    // A ball around all that it lights.
    vec4 bounds;
    vec3 position;
    float range;
    vec3 color;
    float radius;
    vec3 direction;
    float outer_cosine;
    vec3 right;
    // One over the difference between the cosines of the inner and the outer angle.
    float edge_scale;
    // Of its shadow map, at one metre along the axis.
    float texel_size;
    float shadow_layer;
    // 0 where it has no shadow map.
    float shadow_strength;
    float padding;
};

layout(set = 0, binding = 4) readonly buffer PointLights { PointLight at[]; } point_lights;
layout(set = 0, binding = 7) readonly buffer SpotLights { SpotLight at[]; } spot_lights;

// A cluster holds one bit for each point light, and then, from a new word, one for each spot light.
uint point_words() {
    return (frame.light_count + 31) / 32;
}

uint spot_words() {
    return (frame.spot_count + 31) / 32;
}

uint words_per_cluster() {
    return point_words() + spot_words();
}

// The inverse square, faded to nothing at `range`.
float light_falloff(float distance2, float range, float radius) {
    float reach = distance2 / (range * range);
    float window = max(1.0 - reach * reach, 0.0);
    return window * window / max(distance2, radius * radius);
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
