#version 460
// Boxes, shadows, glyphs and images, all in one shader so that one draw takes them in any order.
#include <bunraku/color.glsl>
#include "quad.glsl"

layout(location = 0) flat in Quad quad;
layout(location = 0) out vec4 target;

layout(set = 2, binding = 0) uniform sampler2DArray sheet;

// From the edge of the rounded box, and negative inside it.
float box_distance(vec2 pixel) {
    vec2 half_size = (quad.rect.zw - quad.rect.xy) / 2.0;
    float radius = min(quad.shape.x, min(half_size.x, half_size.y));
    vec2 beyond = abs(pixel - quad.rect.xy - half_size) - half_size + radius;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;
}

float coverage(float distance) {
    return clamp(0.5 - distance, 0.0, 1.0);
}

vec4 texel(vec2 pixel) {
    vec2 texels_per_pixel = (quad.texels.zw - quad.texels.xy) / (quad.rect.zw - quad.rect.xy);
    vec2 at = quad.texels.xy + (pixel - quad.rect.xy) * texels_per_pixel;
    if (quad.source.x == KIND_PIXELATED) {
        // Blends only in the one pixel that a seam between texels crosses.
        vec2 seam = round(at);
        at = seam + clamp((at - seam) / min(texels_per_pixel, 1.0), -0.5, 0.5);
    }
    // Keeps the filter off the neighbours in the atlas.
    at = clamp(at, quad.texels.xy + 0.5, quad.texels.zw - 0.5);
    return textureLod(sheet, vec3(at / vec2(textureSize(sheet, 0).xy), quad.source.y), 0.0);
}

void main() {
    vec2 pixel = gl_FragCoord.xy;
    float distance = box_distance(pixel);
    if (quad.source.x == KIND_SHADOW) {
        float blur = quad.shape.z;
        float light = smoothstep(-blur, blur, box_distance(pixel - vec2(0.0, quad.shape.w)));
        target = quad.top * (1.0 - light) * (1.0 - coverage(distance));
        return;
    }
    vec4 color = mix(quad.top, quad.bottom, (pixel.y - quad.rect.y) / (quad.rect.w - quad.rect.y));
    // Under half a step of noise hides the bands of a tall gradient.
    if (quad.top != quad.bottom) color.rgb += (pixel_noise(pixel) - 0.5) * (0.9 / 255.0) * color.a;
    if (quad.source.x >= KIND_TEXTURE) color *= texel(pixel);
    float inside = coverage(distance);
    float within_border = coverage(distance + quad.shape.y);
    vec4 border = quad.border + color * (1.0 - quad.border.a);
    target = color * within_border + border * (inside - within_border);
}
