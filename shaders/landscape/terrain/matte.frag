#version 460
// The ground from one read of one map, and one of the shadows.
#include <bunraku/color.glsl>
#include "../light.glsl"
#define VARYING in
#include "matte.glsl"

layout(location = 0) out vec4 target;

// `Maps` says what it holds.
layout(set = 1, binding = 3) uniform sampler2D bump_map;

float in_shadow() {
    bool is_near = in_near_cascade.w > 0.0;
    float left = clamp(max(in_near_cascade.w, in_far_cascade.w), 0.0, 1.0);
    return left * share_in_shadow(is_near ? in_near_cascade.xyz : in_far_cascade.xyz, float(!is_near));
}

void main() {
    // A whole mip spares the read of a second.
    vec4 bump = textureLod(bump_map, place_mip_cosine.xy, floor(place_mip_cosine.z));
    vec2 tilt = bump.xy * 2.0 - 1.0;
    float sun = max(place_mip_cosine.w + dot(tilt, vec2(sunlit.w, skylit.w)), 0.0) * (1.0 - in_shadow());
    float lamps = max(1.0 + dot(tilt, vec2(lamplit.w, haze.w)), 0.0);
    vec3 light = skylit.rgb * bump.z + (sunlit.rgb * sun + lamplit.rgb * lamps) * inversesqrt(1.0 + dot(tilt, tilt));
    target = vec4(min(light * (4.0 * bump.a * bump.a) + haze.rgb, MAX_RADIANCE), 1.0);
}
