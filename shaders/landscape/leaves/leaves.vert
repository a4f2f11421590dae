#version 460
// Fallen leaves, blades of grass and leaves in the wind. Each is six vertices, placed by a hash.
#include <bunraku/frame.glsl>
#include "../hash.glsl"
#include "../rings.glsl"

// The tile's corner relative to the camera, and that place in its layer of `rings`.
layout(location = 0) in vec4 corner;
// The layer's scale and index, how many a whole tile has, and the batch's first.
layout(location = 1) in vec4 batch;
layout(location = 2) in uvec2 seed_kind;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec3 base_color;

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
const float TILE = 4.0;
const uint TUFT_BLADES = 8;
const float DRIFT_SPAN = 24.0;
const float DRIFT_HEIGHT = 5.0;

struct Leaf {
    // Y counts from the ground.
    vec3 position;
    vec3 normal;
    vec3 color;
};

// Across from -1 to 1, and along from 0 to 1.
vec2 outline(uint vertex) {
    float along = float((vertex + 1) / 2) / 3.0;
    return vec2(vertex % 5 == 0 ? 0.0 : float(vertex & 1u) * 2.0 - 1.0, along);
}

vec2 heading(float turns) {
    return vec2(cos(2.0 * PI * turns), sin(2.0 * PI * turns));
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

// Its sides curl up from a plane through the origin.
Leaf flat_leaf(vec2 point, vec3 along, vec3 across, float size, vec4 kind) {
    vec3 face = cross(along, across);
    float width = point.x * (point.y < 0.5 ? 0.34 : 0.25), curl = point.y - 0.45;
    vec3 offset = along * (point.y - 0.5) + across * width + face * (0.5 * curl * curl + 0.25 * abs(width));
    return Leaf(offset * size * (0.7 + 0.6 * kind.y), face - 0.4 * point.x * across - curl * along, autumn(kind));
}

Leaf fallen_leaf(vec2 point, vec4 kind, vec4 ground, float size) {
    vec2 turn = heading(kind.x);
    vec3 up = normal_of_slope(ground.yz);
    vec3 along = normalize(cross(vec3(turn.x, 0.0, turn.y), up));
    // They gather where nothing grows.
    size *= clamp(6.0 * (0.7 - 1.1 * ground.w - fract(13.0 * kind.w + kind.x)), 0.0, 1.0);
    Leaf leaf = flat_leaf(point, along, cross(up, along), size, kind);
    leaf.position.y += 0.004 + 0.008 * kind.z;
    return leaf;
}

Leaf blade(vec2 point, vec4 kind, vec4 tuft, vec3 root, vec4 ground, float size) {
    size *= clamp(3.0 * (0.25 + 2.2 * ground.w - tuft.x), 0.0, 1.0);
    float height = grass_height * size * (0.45 + 0.55 * kind.y) * (0.6 + 0.8 * tuft.y);
    vec2 outward = heading(kind.x);
    float wave = dot(root.xz + camera_place, vec2(2.0, 1.0)) * (2.0 * PI / DRIFT_SPAN);
    vec2 gust = wind / (3.0 + length(wind)) * (0.6 + 0.5 * sin(1.7 * frame.time - wave + 2.0 * kind.z));
    vec2 lean = outward * (0.15 + 0.7 * kind.z) + gust;
    float t = point.y;
    vec2 bent = 0.06 * size * outward + lean * (height * t * (0.25 + 0.6 * t));
    // It faces the camera, and is never so thin that it falls between pixels.
    vec2 across = normalize(vec2(root.z, -root.x) + 1e-5);
    bent += across * (point.x * (1.2 - 0.8 * t) * size * max(0.007, 0.6 * pixel_size * length(root)));
    float rise = height * t * (1.0 - 0.3 * t * dot(lean, lean));
    vec3 color = grass_color * mix(vec3(0.35, 0.42, 0.3), vec3(1.25, 1.15, 1.0), t) * (0.7 + 0.6 * kind.w);
    return Leaf(vec3(bent.x, rise, bent.y), vec3(0.5 * outward.x, 1.0, 0.5 * outward.y), color);
}

// Within a square around the camera, which it leaves on one side to come back on the other.
vec2 drift_place(vec2 start, vec4 kind) {
    // Whole eighths, so that each leaf is where it was when `blown` wraps.
    float pace = (5.0 + floor(7.0 * kind.y)) / 8.0;
    vec2 flutter = 0.35 * heading(frame.time * (0.2 + 0.2 * kind.z) + kind.x);
    return (fract(start + (blown * pace + flutter - camera_place) / DRIFT_SPAN) - 0.5) * DRIFT_SPAN;
}

Leaf drifting_leaf(vec2 point, vec4 kind, vec2 place) {
    float fallen = fract(frame.time * (0.07 + 0.06 * kind.w) + 37.0 * kind.x + kind.z);
    vec2 spin = heading(frame.time * (0.25 + 0.5 * kind.z) + kind.w), roll = heading(frame.time * (0.3 + 0.6 * kind.x));
    vec3 along = vec3(0.8 * spin.x, 0.6, 0.8 * spin.y), level = vec3(spin.y, 0.0, -spin.x);
    float to_edge = 0.5 * DRIFT_SPAN - max(abs(place.x), abs(place.y));
    float size = leaf_size * clamp(min(0.5 * to_edge, 20.0 * min(fallen, 1.0 - fallen)), 0.0, 1.0);
    Leaf leaf = flat_leaf(point, along, roll.x * level + roll.y * cross(along, level), size, kind);
    leaf.position.y += DRIFT_HEIGHT * (1.0 - fallen) * (1.0 - 0.5 * fallen);
    // Light comes through a leaf, so its lit side is the one that shows.
    leaf.normal *= sign(dot(leaf.normal, frame.sun_direction));
    return leaf;
}

void main() {
    uint index = uint(batch.w) + gl_VertexIndex / 6, family = seed_kind.y;
    uint plant = family == GRASS ? index / TUFT_BLADES * TUFT_BLADES : index;
    vec2 start = random2(seed_kind.x + 3 * plant), point = outline(gl_VertexIndex % 6);
    vec4 kind = random4(seed_kind.x + 3 * index + 1);
    vec2 place = family <= GRASS ? start * TILE : drift_place(start, kind);
    vec4 ground = textureLod(rings, vec3(corner.zw + place * batch.x, batch.y), 0.0);
    vec3 root = vec3(corner.x + place.x, above_camera(ground.x), corner.y + place.y);
    float size = presence(float(plant) / batch.z, root);

    Leaf leaf;
    if (family == LITTER) leaf = fallen_leaf(point, kind, ground, leaf_size * size);
    else if (family == GRASS) leaf = blade(point, kind, random4(seed_kind.x + 3 * plant + 2), root, ground, size);
    else leaf = drifting_leaf(point, kind, place);

    position = root + leaf.position;
    gl_Position = float(index) < batch.z ? project(0, position) : vec4(2.0, 2.0, 0.0, 1.0);
    normal = leaf.normal;
    base_color = leaf.color;
}
