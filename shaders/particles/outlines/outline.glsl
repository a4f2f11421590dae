// Outlines are all that lies within their width of a silhouette. A mark is 1 + an outline's index.
#ifndef EFFECTS_OUTLINE
#define EFFECTS_OUTLINE

#include "../screen.glsl"

// As in `src/outlines/passes.rs`.
struct Outline {
    // The upper left and lower right corners of all that it may touch, in clip space.
    vec4 area;
    vec4 color;
    // Pixels.
    float width;
    uint shows_through_walls;
    uvec2 padding;
};

layout(set = 1, binding = 0) readonly buffer Outlines { Outline at[]; } outlines;
layout(set = 1, binding = 1) uniform usampler2D marks;
layout(set = 1, binding = 2) uniform sampler2D mark_depths;
layout(set = 1, binding = 3) uniform sampler2D depths;

// The pixels that the widest outline reaches.
layout(push_constant) uniform Constants { int reach; };

// Allows for a driver that rounds differently in two pipelines.
const float SAME_DEPTH = 1.0 - 1e-5;

uint word_at(usampler2D image, ivec2 pixel) {
    return texelFetch(image, clamp(pixel, ivec2(0), ivec2(frame.size) - 1), 0).r;
}

// Whether a pixel shows the model that has outline `index`, or would but for walls that it ignores.
bool shows(uint index, ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), ivec2(frame.size) - 1);
    bool is_in_front = texelFetch(mark_depths, pixel, 0).r >= SAME_DEPTH * texelFetch(depths, pixel, 0).r;
    return word_at(marks, pixel) == index + 1 && (is_in_front || outlines.at[index].shows_through_walls != 0);
}

#endif
