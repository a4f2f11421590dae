#version 460
// Heats the cells next to the burning faces, from their distance field. A row of groups is a piece.
#include "../pieces.glsl"
#include "../volume.glsl"

layout(local_size_x = 64) in;
layout(set = 1, binding = 6) buffer Heat { uint at[]; } heat;

layout(push_constant) uniform Constants {
    uint index;
    uint first_piece;
    float intensity;
};

const float SHEATH_HEAT = 0.95;

void main() {
    Volume volume = volumes.at[index];
    Piece piece = pieces.at[first_piece + gl_WorkGroupID.y];
    uint rows = piece.cells.y * piece.cells.z;
    for (uint row = gl_GlobalInvocationID.x; row < rows; row += 64 * gl_NumWorkGroups.x) {
        uvec3 cell = piece.first_cell + uvec3(0, row % piece.cells.y, row / piece.cells.y);
        uint end = cell.x + piece.cells.x;
        while (cell.x < end) {
            vec3 position = volume.corner + (vec3(cell) + 0.5) * volume.cell;
            float gap = distance_to_faces(piece, vec4(position, 1.0) * piece.from_world, volume.sheath);
            float nearness = 1.0 - gap / volume.sheath;
            if (nearness > 0.0) {
                uint amount = uint(SHEATH_HEAT * HEAT_UNITS * intensity * nearness);
                atomicAdd(heat.at[cell_index(volume, cell)], amount << 16);
            }
            cell.x += 1 + uint(max(gap - volume.sheath - piece.spacing, 0.0) / volume.cell);
        }
    }
}
