// What both stages of the editor's panels are told.

layout(push_constant) uniform Constants {
    // In the units of the vertices.
    vec2 picture_size;
    // 1 for an image of the frame, whose alpha means something else, and else 0.
    float least_alpha;
};
