#version 460
#include <bunraku/color.glsl>
#include "../simple_light.glsl"
#include "constants.glsl"
#define VARYING in
#include "varyings.glsl"

layout(location = 0) out vec4 target;

// The square root of the colour, and the roughness.
layout(set = 1, binding = 2) uniform sampler2D color_map;
// The normal's X and Z, and the share of the sky that is seen.
layout(set = 1, binding = 3) uniform sampler2D bump_map;

// A second, broader copy of the bumps hides the tiling and gives the middle distance some relief.
const float BROAD_SCALE = 0.137;
const float BROAD_STRENGTH = 0.45;

void main() {
    vec3 position = position_slope_x.xyz;
    vec2 uv = position.xz * maps_per_metre;
    vec4 paint = texture(color_map, uv + map_offsets.xy, mip_bias);
    vec3 bump = texture(bump_map, uv + map_offsets.xy, mip_bias).xyz;
    vec3 base_color = paint.rgb * paint.rgb * tint_slope_z.rgb;
    vec3 up = vec3(-position_slope_x.w, 1.0, -tint_slope_z.w);
    vec2 tilt = bump.xy * 2.0 - 1.0;
    if (FULL_SHADING) {
        vec2 broad = texture(bump_map, uv * BROAD_SCALE + map_offsets.zw, 1.0).xy * 2.0 - 1.0;
        tilt += BROAD_STRENGTH * smoothstep(3.0, 15.0, length(position)) * broad;
    }
    vec3 normal = normalize(up + vec3(tilt.x, 0.0, tilt.y));

    vec3 color;
    if (FULL_SHADING) {
        Surface surface = Surface(base_color, 1.0, normal, normalize(up), 0.0, paint.a, vec3(0.0), bump.z);
        color = shade(surface, position, gl_FragCoord.xy);
    } else {
        color = base_color * (sky_light * bump.z + simple_light(position, normal));
    }
    target = vec4(min(color * haze.a + haze.rgb, MAX_RADIANCE), 1.0);
}
