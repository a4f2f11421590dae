// Metre tiles with fine seams, which fade out before they could shimmer.

const float SEAM_WIDTH = 0.012;
const float SEAM_DARKENING = 0.22;
const float TILE_CONTRAST = 0.05;

void change_surface(inout Surface surface, Fragment fragment) {
#ifdef FRAGMENT_STAGE
    vec2 point = fragment.bind_position.xz + 0.5;
    vec2 pixel = fwidth(point);
    vec2 to_seam = abs(fract(point + 0.5) - 0.5);
    // A seam thinner than a pixel is drawn a pixel wide, and fainter to match.
    vec2 width = max(pixel, SEAM_WIDTH);
    vec2 seams = clamp((0.5 * width - to_seam) / pixel + 0.5, 0.0, 1.0) * SEAM_WIDTH / width;
    vec2 sides = clamp((abs(fract(0.5 * point - 0.25) - 0.5) - 0.25) * 4.0 / pixel, -1.0, 1.0);
    float sharpness = 1.0 - smoothstep(0.1, 0.5, max(pixel.x, pixel.y));
    float shade = TILE_CONTRAST * sides.x * sides.y - SEAM_DARKENING * max(seams.x, seams.y);
    surface.base_color *= 1.0 + sharpness * shade;
#endif
}
