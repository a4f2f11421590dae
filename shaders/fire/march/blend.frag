#version 460
// Lays the marched rays over the picture. Each pixel mixes their two results by its own depth, so
// the edges of things within a fire stay sharp.
#include "../burn.glsl"

layout(constant_id = 0) const bool HAS_HAZE = false;

layout(set = 1, binding = 9) uniform sampler2D depths;
layout(set = 1, binding = 10) uniform sampler2D behind;
layout(set = 1, binding = 11) uniform sampler2D to_nearest;
layout(set = 1, binding = 12) uniform sampler2D to_farthest;
layout(set = 1, binding = 13) uniform sampler2D depths_shift;

layout(location = 0) out vec4 target;

// The haze's greatest shift, as a share of the picture's height. As in march.rs.
const float MOST_SHIFT = 1.0 / 200.0;

void main() {
    vec2 uv = gl_FragCoord.xy / (vec2(textureSize(to_nearest, 0)) * float(burn.ray_pixels));
    vec4 rays = textureLod(depths_shift, uv, 0.0);
    float depth = metres_deep(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r);
    float share = clamp((depth - rays.x) / max(rays.y - rays.x, 1e-3 * rays.x + 1e-6), 0.0, 1.0);
    target = mix(textureLod(to_nearest, uv, 0.0), textureLod(to_farthest, uv, 0.0), share);
    if (HAS_HAZE) {
        vec2 shift = rays.zw * frame.size.y * smoothstep(0.99, 1.0, depth / max(rays.x, 1e-3));
        shift *= inversesqrt(1.0 + dot(shift, shift) / pow(MOST_SHIFT * frame.size.y, 2.0));
        // What stands before the gas is not drawn into it.
        ivec2 source = clamp(ivec2(gl_FragCoord.xy + shift), ivec2(0), ivec2(frame.size) - 1);
        if (metres_deep(texelFetch(depths, source, 0).r) < 0.99 * rays.x) shift = vec2(0.0);
        vec3 shifted = textureLod(behind, (gl_FragCoord.xy + shift) * frame.inverse_size, 0.0).rgb;
        target = vec4(target.rgb + shifted * (1.0 - target.a), 1.0);
    }
}
