#version 460
// A pixel is covered if its middle is, and has the mean colour of the texels under it.
#include "floor.glsl"
#include "light.glsl"
#include "plane.glsl"
#include "texels.glsl"

layout(location = 0) flat in vec2 origin;
layout(location = 1) flat in vec4 texels_per_pixel;
layout(location = 2) flat in uvec4 tile_look_tint;
layout(location = 3) flat in vec4 anchor_level;
layout(location = 4) flat in vec2 foot;
layout(location = 0) out vec4 target;
layout(location = 1) out float depth_in_world;

layout(set = 1, binding = 3) readonly buffer Palettes { uint at[]; } palettes;

const uint PALETTE_SIZE = 256;
// In texels: keeps a pixel that ends where a texel does from reading the next one.
const float EDGE = 1.0 / 256.0;

// Linear, with 1 for alpha; or 0 for an empty texel.
vec4 color_of(uint texel) {
    uint kind = texel >> 24;
    if (kind == 0) return vec4(0.0);
    if (kind != UNSWAPPED) texel = palettes.at[(tile_look_tint.z >> 3) * PALETTE_SIZE + kind];
    vec3 srgb = unpackUnorm4x8(texel).rgb;
    vec3 curve = pow((srgb + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(curve, srgb / 12.92, lessThan(srgb, vec3(0.04045))), 1.0);
}

vec4 tap(float x, float y) {
    return color_of(texel_at(tile_look_tint.xy, ivec2(x, y)));
}

vec3 filtered(vec2 at, uint middle) {
    float width = length(texels_per_pixel.xy);
    float span = max(min(width, 1.0), 0.5 * width);
    vec2 low = floor(at - 0.5 * span + EDGE), high = max(floor(at + 0.5 * span - EDGE), low);
    vec4 sum = color_of(middle);
    if (low != high) {
        vec2 share = width > 1.0 ? vec2(0.5) : clamp((at - high) / span + 0.5, 0.0, 1.0);
        vec4 upper = mix(tap(low.x, low.y), tap(high.x, low.y), share.x);
        vec4 lower = mix(tap(low.x, high.y), tap(high.x, high.y), share.x);
        sum = EDGE * sum + mix(upper, lower, share.y);
    }
    return sum.rgb / sum.a;
}

// Some devices cut a colour off to fit a half float, which would move it by a step of sRGB.
vec3 nearest_half(vec3 color) {
    return uintBitsToFloat((floatBitsToUint(color) + 0x1000) & ~0x1fffu);
}

void main() {
    vec2 at = mat2(texels_per_pixel.xy, texels_per_pixel.zw) * (gl_FragCoord.xy - origin);
    uint middle = texel_at(tile_look_tint.xy, ivec2(floor(at)));
    if (middle == 0) discard;

    vec2 uv = gl_FragCoord.xy * frame.inverse_size;
    float depth = plane_depth(anchor_level.w, uv);
    Footing footing = Footing(anchor_level.y + 0.5 * foot.y, int(foot.x), foot.y, anchor_level.w);
    vec3 position;
    if (!meets_world(footing, depth, position, depth_in_world)) discard;

    vec4 tint = unpackUnorm4x8(tile_look_tint.w);
    vec3 color = filtered(at, middle) * tint.rgb;
    if ((tile_look_tint.z & LIT) != 0) color *= light_on_sprite(position, anchor_level.xyz, planes.normal);
    color = mix(color, vec3(1.0), tint.a);
    if ((tile_look_tint.z & HAZY) != 0) color = add_haze(color, position);
    // It takes no decals.
    target = vec4(nearest_half(color), 0.0);
    gl_FragDepth = depth;
}
