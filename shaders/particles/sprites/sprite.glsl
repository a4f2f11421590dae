// A particle as one frame shows it.
#ifndef EFFECTS_SPRITE
#define EFFECTS_SPRITE

struct Sprite {
    vec3 center;
    // The metres over which it fades into what is behind it.
    float softness;
    // From the centre to the middle of the right and of the lower edge. Zero if it is not drawn.
    vec3 right;
    float picture_layer;
    vec3 down;
    float padding;
    // The premultiplied colour as four halves, and then the picture's two corners.
    uvec4 paint;
};

#endif
