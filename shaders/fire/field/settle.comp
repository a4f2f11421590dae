#version 460
// Moves a volume's heat into the field that rays sample, leaving zeros for the next frame, and
// marks the tiles and slices in which it shows. A thread is a brick of cells.
#include "../gas.glsl"

layout(local_size_x = 32) in;
layout(set = 1, binding = 6) buffer Heat { uint at[]; } heat;
layout(set = 1, binding = 7) buffer Cover { uint at[]; } cover;
layout(set = 1, binding = 8, rgba8) writeonly uniform image3D field;

layout(push_constant) uniform Constants { uint index; };

const uint BRICK = 4;
// A box that comes nearer to the camera than this may cover any tile.
const float NEAREST = 1e-3;

void mark(Volume volume, vec3 low, vec3 high) {
    vec2 least = vec2(1e9), most = vec2(-1e9), depths = vec2(1e9, -1e9);
    vec4 beyond = vec4(1e9);
    for (uint corner = 0; corner < 8; corner++) {
        vec3 position = mix(low, high, bvec3(uvec3(corner) & uvec3(1, 2, 4)));
        vec4 clip = project(0, position);
        beyond = min(beyond, vec4(clip.xy, -clip.xy) - clip.w);
        least = min(least, clip.w > NEAREST ? clip.xy / clip.w : vec2(-1.0));
        most = max(most, clip.w > NEAREST ? clip.xy / clip.w : vec2(1.0));
        depths = vec2(min(depths.x, view_depth(position)), max(depths.y, view_depth(position)));
    }
    if (depths.y <= 0.0 || any(greaterThan(beyond, vec4(0.0)))) return;
    uvec2 slices = uvec2(clamp((depths - volume.near) / volume.slice, 0.0, SLICES - 1.0));
    uint bits = (~0u << slices.x) & (~0u >> (SLICES - 1 - slices.y));
    vec2 to_tiles = frame.size / float(burn.tile_rays * burn.ray_pixels);
    uvec2 first = min(uvec2(clamp(least * 0.5 + 0.5, 0.0, 1.0) * to_tiles), burn.tiles - 1);
    uvec2 last = min(uvec2(clamp(most * 0.5 + 0.5, 0.0, 1.0) * to_tiles), burn.tiles - 1);
    for (uint y = first.y; y <= last.y; y++) {
        for (uint x = first.x; x <= last.x; x++) {
            uint tile = y * burn.tiles.x + x;
            if ((cover.at[slices_index(index, tile)] & bits) == bits) continue;
            if (atomicOr(cover.at[slices_index(index, tile)], bits) == 0) atomicOr(cover.at[tile], 1u << index);
        }
    }
}

void main() {
    Volume volume = volumes.at[index];
    uvec3 bricks = volume.size / BRICK;
    uint brick = gl_GlobalInvocationID.x;
    uvec3 first = BRICK * uvec3(brick % bricks.x, brick / bricks.x % bricks.y, brick / (bricks.x * bricks.y));
    if (first.z >= volume.size.z) return;
    vec3 low = vec3(1e9), high = vec3(-1e9);
    for (uint within = 0; within < BRICK * BRICK * BRICK; within++) {
        uvec3 cell = first + uvec3(within, within / BRICK, within / (BRICK * BRICK)) % BRICK;
        uint word = heat.at[cell_index(volume, cell)];
        if (word != 0) heat.at[cell_index(volume, cell)] = 0;
        // Gas that strays to the walls of the box thins out, so that no edge shows.
        uvec3 to_wall = min(cell, volume.size - 1 - cell);
        float kept = min(0.5 * float(min(to_wall.x, min(to_wall.y, to_wall.z))), 1.0);
        float amount = float(word >> 16);
        float level = kept * (1.0 - exp(-amount / HEAT_UNITS));
        float age = min(float(word & 0xffffu) / max(amount, 1.0), 1.0);
        imageStore(field, ivec3(cell + uvec3(0, 0, volume.first_layer)), vec4(level, level * age, 0.0, 0.0));
        if (level > LEAST_HEAT || burn.skips == 0) {
            low = min(low, vec3(cell));
            high = max(high, vec3(cell));
        }
    }
    if (high.x < 0.0) return;
    float margin = burn.skips != 0 ? 0.6 + volume.warp : 0.5;
    mark(volume, volume.corner + (low + 0.5 - margin) * volume.cell, volume.corner + (high + 0.5 + margin) * volume.cell);
}
