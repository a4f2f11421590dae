layout(push_constant) uniform Constants {
    // Where the units count from, relative to the camera.
    vec2 anchor;
    float unit;
    int block_cells;
    // The camera's place in the fine and the broad copy of the ground's maps.
    vec4 map_offsets;
    vec3 tint;
    float maps_per_metre;
    int ring_count;
    uint view;
    float mip_bias;
    float moss;
    // At one metre, for a perspective camera.
    float texels_per_pixel;
};
