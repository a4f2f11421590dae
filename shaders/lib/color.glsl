#ifndef BUNRAKU_COLOR
#define BUNRAKU_COLOR

// The largest value that a half-float target is given.
const float MAX_RADIANCE = 60000.0;

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

float brightest(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

vec3 encode_srgb(vec3 color) {
    vec3 curve = 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, color * 12.92, lessThan(color, vec3(0.0031308)));
}

// Fine-grained noise in [0, 1) that is the same every frame.
float pixel_noise(vec2 pixel) {
    // The R2 low-discrepancy sequence: reciprocals of the plastic number and of its square.
    return fract(dot(pixel, vec2(0.75487767, 0.56984029)));
}

#endif
