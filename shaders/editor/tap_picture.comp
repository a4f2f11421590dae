#version 460
// Makes a picture of a tapped image, with a pixel for each of the viewer's.
#include <bunraku/color.glsl>
#include "tap.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 1, binding = 2, rgba8) uniform writeonly image2D picture;

const vec3 UNREAL = vec3(1.0, 0.0, 1.0);

vec3 color_at(uvec2 texel) {
    vec2 ends = range;
    if (fits_range != 0) ends = vec2(from_sortable(~findings.least), from_sortable(findings.most));
    // An image of one value is black for 0, and else white.
    if (ends.x == ends.y) ends = vec2(0.0, ends.x == 0.0 ? 1.0 : ends.x);
    bool is_grey = shown.x + shown.y + shown.z + shown.w == 1;
    vec4 color = vec4(0.0);
    for (uint channel = 0; channel < 4; channel++) {
        if (shown[channel] == 0) continue;
        float value = value_at(texel, channel);
        if (!is_real(value)) return UNREAL;
        color[channel] = clamp((value - ends.x) / (ends.y - ends.x), 0.0, 1.0);
    }
    vec3 rgb = is_grey ? vec3(dot(color, vec4(1.0))) : color.rgb;
    return encodes_srgb != 0 ? encode_srgb(rgb) : rgb;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(picture)))) return;
    vec2 at = corner + (vec2(pixel) + 0.5) * texels_per_pixel;
    uvec2 texel = min(uvec2(max(at, 0.0)), size - 1);
    imageStore(picture, pixel, vec4(color_at(texel), 1.0));
}
