// The terrain at one vertex, for either way of shading it.
#include "../light.glsl"
#include "block.glsl"

// In blocks from the camera: past the farthest edge of a ring's hole, and within its nearest rim.
const vec2 BLEND = vec2(3.5, 5.0);
const vec3 MOSS = vec3(0.46, 0.74, 0.44);
const vec3 ROCK = vec3(0.72, 0.80, 0.98);

// Slope and tone turn into the next ring's toward the rim, so shading never jumps as a ring moves.
vec3 blended(vec3 own, ivec2 texel, vec3 position) {
    float blocks = max(abs(position.x), abs(position.z)) / (float(ring.z * block_cells) * unit);
    float share = ring.w + 1 < ring_count ? smoothstep(BLEND.x, BLEND.y, blocks) : 0.0;
    vec2 uv = (vec2(texels.zw) + 0.5 * vec2(texel) + 0.5) / vec2(textureSize(rings, 0).xy);
    return mix(own, ground_at(vec3(uv, float(ring.w + 1))).yzw, share);
}

struct Cover {
    vec3 position;
    vec2 slope;
    // Multiplies the maps.
    vec3 tint;
};

Cover vertex_cover() {
    ivec2 texel = vertex_texel();
    vec4 ground = texelFetch(rings, ivec3(texel, ring.w), 0);
    vec3 position = vertex_position(texel, ground.x);
    ground.yzw = blended(ground.yzw, texel, position);
    vec3 growth = mix(vec3(1.0 - 0.25 * ground.w), MOSS, moss * smoothstep(-0.1, 0.45, ground.w));
    return Cover(position, ground.yz, tint * mix(growth, ROCK, smoothstep(0.45, 0.8, length(ground.yz))));
}
