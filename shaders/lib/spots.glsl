// The cones of spot lights, and their shadows.
#ifndef BUNRAKU_SPOTS
#define BUNRAKU_SPOTS

#include "clusters.glsl"
#include "shadows.glsl"

layout(set = 0, binding = 8) uniform sampler2DArray spot_shadow_map;

// The share of its range at which a light's shadows start.
const float SPOT_NEAR_SHARE = 1.0 / 64.0;
// One and a half steps of the map's 16 bits.
const float SPOT_DEPTH_STEP = 1.5 / 65535.0;

// From 1 inside the inner cone to 0 outside the outer one.
float spot_cone(SpotLight light, vec3 to_light) {
    float t = clamp((-dot(to_light, light.direction) - light.outer_cosine) * light.edge_scale, 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

// How much of a light reaches a surface within its cone, from 0 to 1.
float spot_visibility(SpotLight light, vec3 position, vec3 normal) {
    mat3 axes = mat3(light.right, cross(light.direction, light.right), light.direction);
    vec3 point = (position - light.position) * axes, facing = normal * axes;
    point += facing * (SHADOW_NORMAL_OFFSET * light.texel_size * point.z);
    point *= 1.0 - SHADOW_DEPTH_OFFSET * light.texel_size;
    point.z = max(point.z, 1e-6);

    // Across a plane, depth is linear in the map's coordinates even in perspective.
    float scale = SPOT_NEAR_SHARE / (1.0 - SPOT_NEAR_SHARE);
    float plane = min(dot(facing, point), -length(point) / MAX_RECEIVER_SLOPE);
    vec2 slope = facing.xy * (scale * light.range * light.texel_size / plane);
    vec2 texel = point.xy / (point.z * light.texel_size) + 0.5 * frame.spot_map_size;
    vec2 corner = floor(texel + 0.5);
    float depth = scale * (light.range / point.z - 1.0) + dot(slope, corner - texel) + SPOT_DEPTH_STEP;
    Receiver receiver = Receiver(corner, light.shadow_layer, depth, slope, frame.spot_map_size);
    return mix(1.0, filtered_light(spot_shadow_map, receiver, texel - corner + 0.5, false), light.shadow_strength);
}

#endif
