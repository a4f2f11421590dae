#version 460
// For each particle: its sprite at the frame's instant, and its place in the order from far to near.
#include "../glow.glsl"
#include "../pictures.glsl"
#include "motion.glsl"
#include "sprite.glsl"
#include "volume_light.glsl"

layout(local_size_x = 64) in;

layout(constant_id = 0) const bool SOME_ARE_LIT = false;

layout(set = 1, binding = 3) writeonly buffer Sprites { Sprite at[]; } sprites;
layout(set = 1, binding = 4) writeonly buffer Ranks { uint at[]; } ranks;

layout(push_constant) uniform Constants {
    uint particle_count;
    uint run_count;
};

// A smaller sprite would flicker between pixels, so it is drawn this wide and fainter.
const float LEAST_PIXELS = 3.0;
const uint LAST_RANK = 0xffff;

uint run_of(uint slot) {
    uint low = 0, high = run_count;
    while (high - low > 1) {
        uint middle = (low + high) / 2;
        if (runs.at[middle].first_slot <= slot) low = middle;
        else high = middle;
    }
    return low;
}

float share_between(float from, float to, float time) {
    return clamp((time - from) / max(to - from, 1e-6), 0.0, 1.0);
}

// Unused keys lie past the end of life.
vec4 color_at(uint layer, float time) {
    uint key = 0;
    while (key < MAX_KEYS - 2 && layers.at[layer].color_times[key + 1] < time) key++;
    float share = share_between(layers.at[layer].color_times[key], layers.at[layer].color_times[key + 1], time);
    return mix(layers.at[layer].colors[key], layers.at[layer].colors[key + 1], share);
}

float size_at(uint layer, float time) {
    uint key = 0;
    while (key < MAX_KEYS - 2 && layers.at[layer].size_times[key + 1] < time) key++;
    float share = share_between(layers.at[layer].size_times[key], layers.at[layer].size_times[key + 1], time);
    return mix(layers.at[layer].sizes[key], layers.at[layer].sizes[key + 1], share);
}

Flight flight_of(Run run, float index, uint key, float age) {
    uint layer = run.layer;
    vec4 rotation = normalize(run.rotation + run.rotation_step * index), dice = random(key, 2);
    vec3 in_shape = within_shape(layers.at[layer].shape, random(key, 1).xyz) * layers.at[layer].shape_extent;
    vec3 velocity = within_cone(layers.at[layer].direction, layers.at[layer].spread_cosine, dice.xy)
        * between(layers.at[layer].speed, dice.z) + unit(in_shape) * between(layers.at[layer].outward, dice.w);
    Flight flight = Flight(turned(rotation, in_shape), turned(rotation, velocity) + run.velocity / run.scale);
    flight = fly(flight, layers.at[layer].gravity, layers.at[layer].drag, layers.at[layer].wind, age);
    return stir(flight, layers.at[layer].turbulence, layers.at[layer].turbulence_size, run.phase, age);
}

uvec2 picture_corners(uint layer, float lived, float die) {
    uvec2 grid = layers.at[layer].grid;
    float progress = (layers.at[layer].flags & LAYER_PICKS_FRAME) != 0 ? die : lived;
    uint cell = min(uint(progress * float(grid.x * grid.y)), grid.x * grid.y - 1);
    vec2 extent = picture_extent(layers.at[layer].picture) / vec2(grid);
    vec2 first = vec2(cell % grid.x, cell / grid.x) * extent;
    return uvec2(packUnorm2x16(first), packUnorm2x16(first + extent));
}

// Sixteen bits, which tell depths apart to one part in 4,000 from 6 cm to 4 km.
uint rank_of(float depth) {
    return LAST_RANK - 1 - uint(clamp((log2(max(depth, 1e-3)) + 4.0) * 4096.0, 0.0, LAST_RANK - 1.0));
}

// Faces the sprite to the camera, with its top along `streak` or else turned by `angle`.
void orient(inout Sprite sprite, mat4 view_rows, float radius, float angle, vec3 streak) {
    vec3 right = normalize(view_rows[0].xyz), down = normalize(view_rows[1].xyz);
    vec3 across = vec3(dot(streak, right), dot(streak, down), view_depth(streak));
    // Perspective makes even a flight straight ahead cross the picture.
    vec2 place = vec2(dot(sprite.center, right), dot(sprite.center, down));
    vec2 seen = across.xy - place * (frame.perspective * across.z / max(view_depth(sprite.center), 1e-6));
    float extra = length(seen);
    vec2 top = extra > 1e-6 ? seen / extra : vec2(sin(angle), -cos(angle));
    vec3 up = right * top.x + down * top.y;
    sprite.right = (down * top.x - right * top.y) * radius;
    sprite.down = -up * (radius + 0.5 * extra);
    // A streak trails behind the particle.
    sprite.center -= up * (0.5 * extra);
}

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= particle_count) return;
    Run run = runs.at[run_of(slot)];
    uint layer = run.layer, key = run.first_key + (slot - run.first_slot);
    float index = float(slot - run.first_slot), age = max(run.age + run.age_step * index, 0.0);
    vec4 dice = random(key, 0), more_dice = random(key, 3);
    float lived = age / between(layers.at[layer].life, dice.x);
    Flight flight = flight_of(run, index, key, age);

    Sprite sprite;
    vec3 position = run.origin + run.origin_step * index + flight.offset * run.scale;
    float radius = 0.5 * between(layers.at[layer].size, dice.y) * size_at(layer, lived) * run.scale;
    mat4 rows = transpose(frame.clip_from_world[0]);
    vec4 clip = vec4(position, 1.0) * rows;
    float drawn_radius = max(radius, LEAST_PIXELS * clip.w / (frame.size.y * length(rows[1].xyz)));
    vec2 spin = layers.at[layer].spin;
    float angle = spin == vec2(0.0) ? 0.0 : 2.0 * PI * dice.z + between(spin, dice.w) * age;
    sprite.center = position;
    orient(sprite, rows, drawn_radius, angle, flight.velocity * (min(layers.at[layer].stretch, age) * run.scale));
    float tumble = layers.at[layer].tumble, length_share = 1.0 - (drawn_radius - radius) / max(length(sprite.down), 1e-9);
    if (tumble > 0.0) sprite.right *= cos(2.0 * PI * more_dice.x + tumble * (0.5 + more_dice.y) * age);

    vec4 color = color_at(layer, lived) * run.tint;
    color.a = clamp(color.a, 0.0, 1.0) * length_share * radius / max(drawn_radius, 1e-9);
    // One that would fill the picture fades before the near plane cuts it off.
    float depth = view_depth(position);
    if (frame.perspective != 0.0) color.a *= smoothstep(0.5, 1.5, depth / max(2.0 * radius, 1e-6));
    uint flags = layers.at[layer].flags;
    if (SOME_ARE_LIT && (flags & LAYER_IS_LIT) != 0) {
        color.rgb *= light_on_puff(position, radius, (0.5 * clip.xy / max(clip.w, 1e-6) + 0.5) * frame.size);
    }
    bool is_shown = lived < 1.0 && depth > 0.0 && color.a > 0.0;
    color = through_haze(color, float((flags & LAYER_COVERS) != 0), position);

    if (!is_shown) sprite.right = sprite.down = vec3(0.0);
    sprite.softness = max(layers.at[layer].softness * run.scale, 1e-6);
    sprite.picture_layer = layers.at[layer].picture.z;
    sprite.padding = 0.0;
    sprite.paint = uvec4(packHalf2x16(color.rg), packHalf2x16(color.ba), picture_corners(layer, lived, more_dice.z));
    sprites.at[slot] = sprite;
    ranks.at[slot] = is_shown ? rank_of(depth) : LAST_RANK;
}
