#version 460
// For each cell of the frustum: which point and spot lights reach it.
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

// `sides` and `depths` bound a cell.
uint reaches(vec4 ball, mat4 sides, vec2 depths) {
    float depth = view_depth(ball.xyz);
    return uint(depth + ball.w >= depths.x && depth - ball.w <= depths.y
        && all(greaterThanEqual(vec4(ball.xyz, 1.0) * sides, vec4(-ball.w))));
}

void main() {
    uvec3 cell = gl_GlobalInvocationID;
    mat4 rows = transpose(frame.clip_from_world[0]);
    vec2 low = vec2(cell.xy) / vec2(CLUSTER_GRID.xy) * 2.0 - 1.0;
    vec2 high = low + 2.0 / vec2(CLUSTER_GRID.xy);
    mat4 sides = mat4(
        side_plane(rows[0], rows[3], low.x), -side_plane(rows[0], rows[3], high.x),
        side_plane(rows[1], rows[3], low.y), -side_plane(rows[1], rows[3], high.y));
    vec2 depths = vec2(slice_start(cell.z), slice_start(cell.z + 1));

    for (uint word = 0; word < point_words(); word++) {
        uint bits = 0;
        for (uint i = 32 * word; i < min(32 * word + 32, frame.light_count); i++) {
            vec4 ball = vec4(point_lights.at[i].position, point_lights.at[i].range);
            bits |= reaches(ball, sides, depths) << (i % 32);
        }
        clusters.at[first_cluster_word(cell) + word] = bits;
    }
    for (uint word = 0; word < spot_words(); word++) {
        uint bits = 0;
        for (uint i = 32 * word; i < min(32 * word + 32, frame.spot_count); i++) {
            bits |= reaches(spot_lights.at[i].bounds, sides, depths) << (i % 32);
        }
        clusters.at[first_cluster_word(cell) + point_words() + word] = bits;
    }
}
