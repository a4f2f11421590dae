// What the vertex stage hands to every pixel of a debug line.

struct Line {
    // The ends, in pixels and reversed depth.
    vec3 start;
    float half_width;
    vec3 end;
    uint is_on_top;
    // Premultiplied sRGB.
    vec4 color;
};

layout(push_constant) uniform Constants {
    // Of the finished picture, which may be larger than the depth image.
    vec2 picture_size;
    float pixels_per_unit;
};
