// A composite faces the screen, but has the depths of an upright plane through its anchor.
#ifndef SPRITES_PLANE
#define SPRITES_PLANE

#include <bunraku/frame.glsl>

layout(push_constant) uniform Planes {
    vec3 normal;
    float depth_scale;
    vec2 depth_slope;
    uvec2 counts;
    float pixel_scale;
} planes;

// The depth of the plane through `point` in the middle of the picture. It goes in steps that
// rounding in `plane_depth` cannot bridge, so two planes tie at all pixels or at none.
float plane_level(vec3 point, uint rank) {
    const float ORTHOGRAPHIC_STEPS = 4194304.0;
    float distance = dot(planes.normal, point);
    if (frame.perspective == 0.0) {
        float level = 1.0 - planes.depth_scale * distance;
        return (ceil(level * ORTHOGRAPHIC_STEPS) + float(2 * rank)) / ORTHOGRAPHIC_STEPS;
    }
    return uintBitsToFloat((floatBitsToUint(planes.depth_scale / min(distance, -1e-6)) | 7) + 16 * rank);
}

// It depends on the level and the pixel alone, so all layers of a composite get the same bits.
float plane_depth(float level, vec2 uv) {
    float change = dot(planes.depth_slope, uv * 2.0 - 1.0);
    return clamp(frame.perspective == 0.0 ? level + change : level * (1.0 + change), 0.0, 1.0);
}

#endif
