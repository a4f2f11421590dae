// The ground on the GPU: heights on a square lattice, which `GroundMap` samples from a `Ground`.
// Define GROUND_BINDING, a binding of set 1, and bind `GroundMap::words` to it as `ground`.
#ifndef BUNRAKU_GROUND
#define BUNRAKU_GROUND

layout(set = 1, binding = GROUND_BINDING, std430) readonly buffer Ground {
    // The world's X and Z at the first height.
    vec2 corner;
    // At least 2 by 2.
    uvec2 size;
    float cells_per_metre;
    float heights[];
} ground;

// The heights around a world position, and where it lies between them. The edges go on for ever.
vec4 ground_cell(vec2 world_xz, out vec2 within) {
    vec2 last = vec2(ground.size - 1);
    vec2 place = clamp((world_xz - ground.corner) * ground.cells_per_metre, vec2(0.0), last);
    vec2 cell = min(floor(place), last - 1.0);
    within = place - cell;
    uint near = uint(cell.y) * ground.size.x + uint(cell.x);
    uint far = near + ground.size.x;
    return vec4(ground.heights[near], ground.heights[near + 1], ground.heights[far], ground.heights[far + 1]);
}

float ground_height(vec2 world_xz) {
    vec2 within;
    vec4 heights = ground_cell(world_xz, within);
    vec2 rows = mix(heights.xz, heights.yw, within.x);
    return mix(rows.x, rows.y, within.y);
}

vec3 ground_normal(vec2 world_xz) {
    vec2 within;
    vec4 heights = ground_cell(world_xz, within);
    vec2 along_x = heights.xz - heights.yw;
    vec2 along_z = heights.xy - heights.zw;
    vec2 fall = vec2(mix(along_x.x, along_x.y, within.y), mix(along_z.x, along_z.y, within.x));
    return normalize(vec3(fall.x, 1.0 / ground.cells_per_metre, fall.y));
}

#endif
