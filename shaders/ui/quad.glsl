// What the vertex stage hands to every pixel of a quad. Lengths are in pixels.

// A rounded box with a border.
const uint KIND_BOX = 0;
// The soft shadow of one, which leaves the box itself out.
const uint KIND_SHADOW = 1;
// A box that shows texels.
const uint KIND_TEXTURE = 2;
// The same, with square texels however large they are drawn.
const uint KIND_PIXELATED = 3;

struct Quad {
    // The upper left and lower right corners, on the screen and in the texture.
    vec4 rect;
    vec4 texels;
    // The corners' radius, the border's width, the shadow's blur, and how far the shadow falls.
    vec4 shape;
    // Premultiplied sRGB.
    vec4 top;
    vec4 bottom;
    vec4 border;
    // The kind, and the texture's layer.
    uvec2 source;
};
