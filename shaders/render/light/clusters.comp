#version 460
// For each cell of the frustum: which point lights reach it.
#include <bunraku/clusters.glsl>

layout(local_size_x = 16, local_size_y = 3) in;

layout(set = 1, binding = 0) writeonly buffer Clusters { uint at[]; } clusters;

const float LAST_SLICE_END = 1e7;

float slice_start(uint slice) {
    if (slice == 0) return frame.perspective == 0.0 ? -LAST_SLICE_END : 0.0;
    if (slice == CLUSTER_GRID.z) return LAST_SLICE_END;
    return FIRST_SLICE_END * exp2(float(slice - 1) / SLICES_PER_DOUBLING);
}

// The plane on which a clip coordinate over w equals `edge`, facing the greater values.
vec4 side_plane(vec4 row, vec4 w_row, float edge) {
    vec4 plane = row - edge * w_row;
    return plane / length(plane.xyz);
}

void main() {
    uvec3 cell = gl_GlobalInvocationID;
    mat4 rows = transpose(frame.clip_from_world[0]);
    vec2 low = vec2(cell.xy) / vec2(CLUSTER_GRID.xy) * 2.0 - 1.0;
    vec2 high = low + 2.0 / vec2(CLUSTER_GRID.xy);
    mat4 sides = mat4(
        side_plane(rows[0], rows[3], low.x), -side_plane(rows[0], rows[3], high.x),
        side_plane(rows[1], rows[3], low.y), -side_plane(rows[1], rows[3], high.y));
    float near = slice_start(cell.z), far = slice_start(cell.z + 1);

    for (uint word = 0; word < words_per_cluster(); word++) {
        uint bits = 0;
        for (uint i = 32 * word; i < min(32 * word + 32, frame.light_count); i++) {
            PointLight light = point_lights.at[i];
            float depth = view_depth(light.position);
            bool reaches = depth + light.range >= near && depth - light.range <= far
                && all(greaterThanEqual(vec4(light.position, 1.0) * sides, vec4(-light.range)));
            bits |= uint(reaches) << (i % 32);
        }
        clusters.at[first_cluster_word(cell) + word] = bits;
    }
}
