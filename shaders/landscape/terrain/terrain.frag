#version 460
// The ground under all of the engine's lights and shadows.
#include <bunraku/color.glsl>
#include "../light.glsl"
#include "constants.glsl"

layout(location = 0) in vec4 position_slope_x;
layout(location = 1) in vec4 tint_slope_z;
layout(location = 2) in vec4 haze;
layout(location = 3) in vec3 sky_light;
layout(location = 0) out vec4 target;

// `Maps` says what they hold.
layout(set = 1, binding = 2) uniform sampler2D color_map;
layout(set = 1, binding = 3) uniform sampler2D bump_map;

// A second, broader copy of the bumps hides the tiling and gives the middle distance some relief.
const float BROAD_SCALE = 0.137;
const float BROAD_STRENGTH = 0.45;

void main() {
    vec3 position = position_slope_x.xyz;
    vec2 uv = position.xz * maps_per_metre;
    vec4 paint = texture(color_map, uv + map_offsets.xy, mip_bias);
    vec3 bump = texture(bump_map, uv + map_offsets.xy, mip_bias).xyz;
    vec2 broad = texture(bump_map, uv * BROAD_SCALE + map_offsets.zw, 1.0).xy * 2.0 - 1.0;
    vec2 tilt = bump.xy * 2.0 - 1.0 + BROAD_STRENGTH * smoothstep(3.0, 15.0, length(position)) * broad;
    vec3 up = vec3(-position_slope_x.w, 1.0, -tint_slope_z.w);
    vec3 normal = normalize(up + vec3(tilt.x, 0.0, tilt.y));
    up = normalize(up);

    vec3 base_color = paint.rgb * paint.rgb * tint_slope_z.rgb;
    Shading s = dull_shading(base_color, normal, paint.a, mix(1.0, 0.1, paint.a), position);
    vec3 color = base_color * sky_light * bump.z + point_and_spot_lights(s, position, up, gl_FragCoord.xy)
        + reflected(s, frame.sun_direction) * frame.sun_color * sun_visibility(position, up);
    target = vec4(min(color * haze.a + haze.rgb, MAX_RADIANCE), 1.0);
}
