// The images of one feature, each in the upper left corner of a layer. Alpha is premultiplied.
#ifndef EFFECTS_PICTURES
#define EFFECTS_PICTURES

layout(set = 1, binding = 0) uniform sampler2DArray pictures;

// A picture is its width and height in texels, and its layer. One with no width is absent.
vec2 picture_extent(vec3 picture) {
    return picture.xy / vec2(textureSize(pictures, 0).xy);
}

#endif
