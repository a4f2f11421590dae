#version 460
// Keeps the marks of the pixels on a model's own edge. Where something in front cuts the model
// off, the edge is not its own, unless the two touch, as a foot and the ground do.
#include "outline.glsl"

layout(location = 0) flat in uint index;
layout(location = 0) out uint target;

// What is nearer by less than this many metres, plus this share of the depth, touches.
const vec2 TOUCHING = vec2(0.1, 0.02);

bool ends_at(ivec2 neighbour, float depth) {
    if (shows(index, neighbour)) return false;
    if (word_at(marks, neighbour) == 0) return true;
    float hider = outlines.at[index].shows_through_walls != 0
        ? view_depth(position_at(mark_depths, neighbour)) : view_depth(position_at(depths, neighbour));
    return depth - hider < TOUCHING.x + TOUCHING.y * depth * frame.perspective;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (!shows(index, pixel)) discard;
    float depth = view_depth(position_at(mark_depths, pixel));
    bool is_edge = ends_at(pixel + ivec2(1, 0), depth) || ends_at(pixel - ivec2(1, 0), depth)
        || ends_at(pixel + ivec2(0, 1), depth) || ends_at(pixel - ivec2(0, 1), depth);
    target = is_edge ? index + 1 : 0;
}
