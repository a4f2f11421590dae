#version 460
// Fallen leaves, blades of grass and leaves in the wind. Each is placed by a hash and lit once, and
// becomes six vertices.
#include "../hash.glsl"
#include "../rings.glsl"
#include "lit.glsl"

layout(local_size_x = 64) in;

// The leaves of one family on one tile.
struct Patch {
    // The tile's corner in its layer of `rings`, the layer's scale, and its index.
    vec4 mapping;
    // Relative to the camera.
    vec2 corner;
    // How many the whole tile has.
    float total;
    uint seed;
    uint family;
};

layout(set = 1, binding = 2) readonly buffer Patches { Patch at[]; } patches;
// The index of a first leaf in the low half of each, and that of its patch in the high half.
layout(set = 1, binding = 4) readonly buffer Batches { uint at[]; } batches;
// The position, and the radiance in 11, 11 and 10 bits.
layout(set = 1, binding = 3) writeonly buffer Vertices { uvec4 at[]; } vertices;

layout(push_constant) uniform Constants {
    vec3 leaf_color;
    float leaf_size;
    vec3 grass_color;
    float grass_height;
    // How far the wind has blown, and the camera's place, each within the repeat of the drift.
    vec2 blown;
    vec2 camera_place;
    vec2 wind;
    // Metres from the camera within which none is left out, and beyond which all are.
    float full_reach;
    float reach;
    // A pixel's size at one metre.
    float pixel_size;
};

const uint LITTER = 0;
const uint GRASS = 1;
const float TILE = 2.0;
const uint BATCH_LEAVES = 8;
const uint TUFT_BLADES = 8;
const float DRIFT_SPAN = 24.0;
const float DRIFT_HEIGHT = 5.0;

// Its middle line is a parabola from `start`, which counts from its root on the ground.
struct Leaf {
    vec3 start;
    vec3 along;
    vec3 bend;
    // From the middle line to a side, where it is widest.
    vec3 across;
    vec3 normal;
    vec3 color;
    // Its brightness at the start, against that at the tip.
    float foot_shade;
};

// About a cosine and a sine.
vec2 heading(float turns) {
    vec2 wave = abs(fract(turns + vec2(0.0, 0.75)) - 0.5) * 4.0 - 1.0;
    return normalize(wave * (2.0 - abs(wave)));
}

// The farther away, the fewer: each shrinks to nothing as its rank falls out. See `kept_share`.
float presence(float rank, vec3 root) {
    float away = max(length(root), 1e-3);
    float share = min(full_reach * full_reach / (away * away), 1.0) * clamp(3.0 - 3.0 * away / reach, 0.0, 1.0);
    return clamp(4.0 * (1.0 - rank / max(share, 1e-6)), 0.0, 1.0);
}

vec3 autumn(vec4 kind) {
    vec3 hue = mix(vec3(1.0), vec3(1.15, 3.2, 1.2), kind.z * kind.z * kind.z);
    return leaf_color * hue * (0.45 + 0.9 * kind.w);
}

// It curls up from a plane through the origin.
Leaf flat_leaf(vec3 along, vec3 across, float size, vec4 kind) {
    vec3 face = cross(along, across);
    size *= 0.7 + 0.6 * kind.y;
    vec3 start = (0.12 * face - 0.5 * along) * size, curl = 0.5 * face * size;
    return Leaf(start, along * size - 0.9 * curl, curl, 0.34 * size * across, face, autumn(kind), 0.75);
}

Leaf fallen_leaf(vec4 kind, vec4 ground, float size) {
    vec2 turn = heading(kind.x);
    vec3 up = normal_of_slope(ground.yz);
    vec3 along = normalize(cross(vec3(turn.x, 0.0, turn.y), up));
    // They gather where nothing grows.
    size *= clamp(6.0 * (0.7 - 1.1 * ground.w - fract(13.0 * kind.w + kind.x)), 0.0, 1.0);
    Leaf leaf = flat_leaf(along, cross(up, along), size, kind);
    leaf.start.y += 0.004 + 0.008 * kind.z;
    leaf.normal += 0.25 * along;
    return leaf;
}

Leaf blade(vec4 kind, vec4 tuft, vec3 root, vec4 ground, float size) {
    size *= clamp(3.0 * (0.25 + 2.2 * ground.w - tuft.x), 0.0, 1.0);
    float height = grass_height * size * (0.45 + 0.55 * kind.y) * (0.6 + 0.8 * tuft.y);
    vec2 outward = heading(kind.x);
    float wave = dot(root.xz + camera_place, vec2(2.0, 1.0)) / DRIFT_SPAN;
    vec2 gust = wind / (3.0 + length(wind)) * (0.6 + 0.5 * heading(0.27 * frame.time - wave + 0.3 * kind.z).x);
    vec2 lean = outward * (0.15 + 0.7 * kind.z) + gust;
    vec3 start = vec3(0.06 * size * outward, -0.02).xzy;
    vec3 along = height * vec3(0.25 * lean, 1.0).xzy, bend = height * vec3(0.6 * lean, -0.3 * dot(lean, lean)).xzy;
    // It faces the camera, and is never so thin that it falls between pixels.
    vec3 across = normalize(vec3(root.z, 0.0, 1e-5 - root.x)) * size * max(0.0065, 0.55 * pixel_size * length(root));
    return Leaf(start, along, bend, across, vec3(0.5 * outward, 1.0).xzy, grass_color * (0.8 + 0.7 * kind.w), 0.25);
}

// Within a square around the camera, which it leaves on one side to come back on the other.
vec2 drift_place(vec2 start, vec4 kind) {
    // Whole eighths, so that each leaf is where it was when `blown` wraps.
    float pace = (5.0 + floor(7.0 * kind.y)) / 8.0;
    vec2 flutter = 0.35 * heading(frame.time * (0.2 + 0.2 * kind.z) + kind.x);
    return (fract(start + (blown * pace + flutter - camera_place) / DRIFT_SPAN) - 0.5) * DRIFT_SPAN;
}

Leaf drifting_leaf(vec4 kind, vec2 place) {
    float fallen = fract(frame.time * (0.07 + 0.06 * kind.w) + 37.0 * kind.x + kind.z);
    vec2 spin = heading(frame.time * (0.25 + 0.5 * kind.z) + kind.w), roll = heading(frame.time * (0.3 + 0.6 * kind.x));
    vec3 along = vec3(0.8 * spin.x, 0.6, 0.8 * spin.y), level = vec3(spin.y, 0.0, -spin.x);
    float to_edge = 0.5 * DRIFT_SPAN - max(abs(place.x), abs(place.y));
    // One that passed close to the camera would hide the game.
    float to_camera = 0.5 * length(place) - 0.5;
    float size = leaf_size * clamp(min(0.5 * min(to_edge, to_camera), 20.0 * min(fallen, 1.0 - fallen)), 0.0, 1.0);
    Leaf leaf = flat_leaf(along, roll.x * level + roll.y * cross(along, level), size, kind);
    leaf.start.y += DRIFT_HEIGHT * (1.0 - fallen) * (1.0 - 0.5 * fallen);
    // Light comes through a leaf, so its lit side is the one that shows.
    if (dot(leaf.normal, frame.sun_direction) < 0.0) leaf.normal = -leaf.normal;
    return leaf;
}

void write(uint vertex, Leaf leaf, vec3 radiance, float t, float side) {
    vec3 position = leaf.start + (leaf.along + leaf.bend * t) * t + leaf.across * side;
    radiance *= mix(leaf.foot_shade, 1.0, t);
    uint red_green = packHalf2x16(radiance.rg), blue = packHalf2x16(radiance.bb);
    uint color = (red_green >> 4 & 0x7ffu) | (red_green >> 20 & 0x7ffu) << 11 | (blue >> 5 & 0x3ffu) << 22;
    vertices.at[6 * gl_GlobalInvocationID.x + vertex] = uvec4(floatBitsToUint(position), color);
}

void main() {
    uint word = batches.at[gl_GlobalInvocationID.x / BATCH_LEAVES];
    Patch leaves = patches.at[word >> 16];
    uint index = (word & 0xffffu) + gl_GlobalInvocationID.x % BATCH_LEAVES;
    uint plant = leaves.family == GRASS ? index / TUFT_BLADES * TUFT_BLADES : index;
    vec2 start = random2(leaves.seed + 3 * plant);
    vec4 kind = random4(leaves.seed + 3 * index + 1);
    vec2 place = leaves.family <= GRASS ? start * TILE : drift_place(start, kind);
    vec4 ground = ground_at(vec3(leaves.mapping.xy + place * leaves.mapping.z, leaves.mapping.w));
    vec3 root = vec3(leaves.corner + place, above_camera(ground.x)).xzy;
    float size = presence(float(plant) / leaves.total, root);

    Leaf leaf;
    if (leaves.family == LITTER) leaf = fallen_leaf(kind, ground, leaf_size * size);
    else if (leaves.family == GRASS) leaf = blade(kind, random4(leaves.seed + 3 * plant + 2), root, ground, size);
    else leaf = drifting_leaf(kind, place);
    leaf.start += root;
    // The last batch may have more than are wanted, and those get no area.
    if (float(index) >= leaves.total) leaf.along = leaf.bend = leaf.across = vec3(0.0);

    vec3 radiance = lit(leaf.color, normalize(leaf.normal), leaf.start + 0.5 * leaf.along + 0.25 * leaf.bend);
    write(0, leaf, radiance, 0.0, 0.0);
    write(1, leaf, radiance, 1.0 / 3.0, 1.0);
    write(2, leaf, radiance, 1.0 / 3.0, -1.0);
    write(3, leaf, radiance, 2.0 / 3.0, 0.72);
    write(4, leaf, radiance, 2.0 / 3.0, -0.72);
    write(5, leaf, radiance, 1.0, 0.0);
}
