#version 460
// Morphological anti-aliasing in one pass, after Lottes's FXAA: finds how far a pixel is from
// the ends of the stair step that it lies on, and blends across the edge by the area covered.
#include <bunraku/color.glsl>

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

layout(set = 1, binding = 0) uniform sampler2D picture;

layout(push_constant) uniform Constants { vec2 texel; };

const float MIN_CONTRAST = 0.035;
const float MIN_RELATIVE_CONTRAST = 0.1;
// How strongly features thinner than a pixel are smoothed.
const float THIN_FEATURE_BLEND = 0.6;
const int SEARCH_STEPS = 9;

float luma_at(vec2 offset) {
    return luminance(textureLod(picture, uv + offset * texel, 0.0).rgb);
}

// Walks along an edge. Returns the pixels to its end, and the luma there less the edge's.
vec2 find_end(vec2 start, vec2 along, float edge_luma, float contrast) {
    float travelled = 0.0, difference = 0.0;
    for (int i = 0; i < SEARCH_STEPS && abs(difference) < 0.25 * contrast; i++) {
        travelled += i < 3 ? 1.0 : i < 7 ? 2.0 : 6.0;
        difference = luma_at(start + along * travelled) - edge_luma;
    }
    return vec2(travelled, difference);
}

void main() {
    target = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    float center = luminance(target.rgb);
    // Left, right, up, down.
    vec4 sides = vec4(luma_at(vec2(-1, 0)), luma_at(vec2(1, 0)), luma_at(vec2(0, -1)), luma_at(vec2(0, 1)));
    float highest = max(center, max(max(sides.x, sides.y), max(sides.z, sides.w)));
    float range = highest - min(center, min(min(sides.x, sides.y), min(sides.z, sides.w)));
    if (range < max(MIN_CONTRAST, highest * MIN_RELATIVE_CONTRAST)) return;

    // Upper left, upper right, lower left, lower right.
    vec4 corners = vec4(luma_at(vec2(-1, -1)), luma_at(vec2(1, -1)), luma_at(vec2(-1, 1)), luma_at(vec2(1, 1)));
    vec3 bend_in_y = vec3(corners.x + corners.z, sides.z + sides.w, corners.y + corners.w)
        - 2.0 * vec3(sides.x, center, sides.y);
    vec3 bend_in_x = vec3(corners.x + corners.y, sides.x + sides.y, corners.z + corners.w)
        - 2.0 * vec3(sides.z, center, sides.w);
    bool is_horizontal = dot(abs(bend_in_y) - abs(bend_in_x), vec3(1.0, 2.0, 1.0)) >= 0.0;

    vec2 along = is_horizontal ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    vec2 steps = (is_horizontal ? sides.zw : sides.xy) - center;
    bool is_before = abs(steps.x) >= abs(steps.y);
    vec2 across = is_before ? -along.yx : along.yx;
    float contrast = is_before ? steps.x : steps.y;

    float edge_luma = center + 0.5 * contrast;
    vec2 back = find_end(0.5 * across, -along, edge_luma, abs(contrast));
    vec2 ahead = find_end(0.5 * across, along, edge_luma, abs(contrast));
    vec2 nearer = back.x < ahead.x ? back : ahead;
    // Only at an end where the other side takes over does the true edge cut into this pixel.
    float covered = nearer.y * contrast > 0.0 ? 0.5 - nearer.x / (back.x + ahead.x) : 0.0;

    float surroundings = dot(2.0 * sides + corners, vec4(1.0 / 12.0));
    float thin = smoothstep(0.0, 1.0, abs(surroundings - center) / range);
    target = textureLod(picture, uv + across * texel * max(covered, thin * thin * THIN_FEATURE_BLEND), 0.0);
}
