// Where a particle is, in closed form, from its key and its age. `src/particles/rows.rs` writes
// the structs.
#ifndef EFFECTS_MOTION
#define EFFECTS_MOTION

#include <bunraku/affine.glsl>
#include <bunraku/frame.glsl>

const uint MAX_KEYS = 8;

const uint SHAPE_BOX = 0;
const uint SHAPE_BALL = 1;
const uint SHAPE_DISC = 2;
const uint SHAPE_RING = 3;

const uint LAYER_COVERS = 1;
const uint LAYER_IS_LIT = 2;
const uint LAYER_PICKS_FRAME = 4;

// A pair is the least and the most.
struct Layer {
    vec3 shape_extent;
    uint shape;
    vec3 direction;
    float spread_cosine;
    vec3 gravity;
    float drag;
    vec3 wind;
    float stretch;
    vec3 picture;
    uint flags;
    vec2 life;
    vec2 speed;
    vec2 outward;
    vec2 size;
    vec2 spin;
    uvec2 grid;
    float turbulence;
    float turbulence_size;
    float tumble;
    float softness;
    vec4 colors[MAX_KEYS];
    float color_times[MAX_KEYS];
    float sizes[MAX_KEYS];
    float size_times[MAX_KEYS];
};

// Particles of one layer that were born at even intervals along one straight stretch.
struct Run {
    // Of its first particle, and then the change from each particle to the next.
    vec3 origin;
    float age;
    vec3 origin_step;
    float age_step;
    vec4 rotation;
    vec4 rotation_step;
    // What its particles inherit from the emitter.
    vec3 velocity;
    float scale;
    vec4 tint;
    uint first_slot;
    uint first_key;
    uint layer;
    // How far the turbulence has churned, in radians.
    float phase;
};

layout(set = 1, binding = 1) readonly buffer Layers { Layer at[]; } layers;
layout(set = 1, binding = 2) readonly buffer Runs { Run at[]; } runs;

// Four numbers in [0, 1) for each key and stream, by multiplying and mixing the lanes.
vec4 random(uint key, uint stream) {
    uvec4 v = (uvec4(key) + uvec4(0, 0x3c6ef372u, 0xa54ff53au, 0x510e527fu)) ^ (stream * 0x9e3779b9u);
    v = (v ^ (v >> 16)) * 0x7feb352du;
    v = (v ^ (v >> 15)) * 0x846ca68bu + v.yzwx;
    v = (v ^ (v >> 16)) * 0x7feb352du;
    return vec4(v >> 8) / 16777216.0;
}

float between(vec2 range, float share) {
    return mix(range.x, range.y, share);
}

vec3 turned(vec4 rotation, vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

// Evenly over the cap of the sphere around the unit vector `axis`.
vec3 within_cone(vec3 axis, float least_cosine, vec2 dice) {
    float cosine = mix(1.0, least_cosine, dice.x), angle = 2.0 * PI * dice.y;
    vec3 side = normalize(cross(axis, abs(axis.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    float sine = sqrt(max(1.0 - cosine * cosine, 0.0));
    return axis * cosine + (side * cos(angle) + cross(axis, side) * sin(angle)) * sine;
}

// Evenly within the shape, whose extent is 1.
vec3 within_shape(uint shape, vec3 dice) {
    float angle = 2.0 * PI * dice.y, height = 2.0 * dice.x - 1.0;
    vec3 rim = vec3(cos(angle), 0.0, sin(angle));
    if (shape == SHAPE_RING) return rim;
    if (shape == SHAPE_DISC) return rim * sqrt(dice.x);
    if (shape == SHAPE_BOX) return 2.0 * dice - 1.0;
    return (rim * sqrt(1.0 - height * height) + vec3(0.0, height, 0.0)) * pow(dice.z + 1e-9, 1.0 / 3.0);
}

// A point of a path, in the emitter's units and from where the emitter was at the birth.
struct Flight {
    vec3 offset;
    vec3 velocity;
};

// Solves dv/dt = gravity - drag (v - wind).
Flight fly(Flight start, vec3 gravity, float drag, vec3 wind, float age) {
    // The integrals of exp(-drag t), once and twice. The series avoids cancellation.
    float x = drag * age, left = exp(-x);
    float twice = x < 0.1 ? 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x / 120.0)) : (x - 1.0 + left) / (x * x);
    float once = 1.0 - x * twice;
    vec3 push = gravity + drag * wind;
    return Flight(start.offset + (start.velocity * once + push * (twice * age)) * age,
        start.velocity * left + push * (once * age));
}

// A smooth flow with no sources or sinks, about 1 strong. It repeats when `phase` gains 2 pi.
vec3 eddies(vec3 place, float phase) {
    vec3 broad = sin(place.yzx + phase * vec3(-2.0, 1.0, 3.0)) + cos(place.zxy * 1.3 + phase * vec3(1.0, -2.0, -3.0));
    vec3 fine = sin((place.zxy + place.yzx * 0.6) * 2.7 + phase * vec3(-5.0, 4.0, -7.0));
    return 0.5 * broad + 0.3 * fine;
}

// Neighbours are swept the same way, and the farther the older they are.
Flight stir(Flight flight, float strength, float size, float phase, float age) {
    vec3 flow = strength * eddies(flight.offset * (2.0 * PI / size), phase);
    return Flight(flight.offset + flow * age, flight.velocity + flow);
}

#endif
