#version 460
// An ember leaves a face, is flung, rises, wanders and cools. It is drawn as a streak.
#include <bunraku/sky.glsl>
#include "births.glsl"
#include "burn.glsl"

layout(push_constant) uniform Constants {
    Stream stream;
    vec3 noise_offset;
    float noise_scale;
    vec3 wind;
    float kelvin;
    // Metres a second upward, and metres of wandering.
    float lift;
    float wander;
    float radius;
    // The share of the stream's embers that exist at intensity 1.
    float share;
};

// Along and across the streak, in radii from its middle, and half its length.
layout(location = 0) out vec3 streak;
layout(location = 1) flat out vec3 radiance;

// The seconds that a streak shows, and in which the air stops an ember.
const float SHUTTER = 1.0 / 90.0, DRAG = 0.12;
// The share of its face's velocity that it starts with.
const float FLUNG = 0.45;
// A thinner ember is drawn this many pixels in radius, and dimmer.
const float LEAST_RADIUS = 1.1;

vec3 flight(Birth birth, Trace from, float seconds) {
    float slowed = DRAG * (1.0 - exp(-seconds / DRAG));
    vec3 thrown = FLUNG * from.velocity + (birth.random.yzw - 0.5) * (1.2 * lift + 0.25 * length(from.velocity));
    vec3 carried = wind + vec3(0.0, lift * (0.5 + birth.random.y), 0.0);
    vec3 position = from.position + thrown * slowed + carried * (seconds - slowed);
    vec3 flutter = sin(seconds * (5.0 + 7.0 * birth.random.zwy) + 40.0 * birth.random.wyz);
    vec3 gust = noise_at(from.position * noise_scale + noise_offset + birth.random.wyz * 0.3).xyz;
    return position + (gust + 0.25 * flutter) * (wander * seconds);
}

vec2 pixel_of(vec4 clip) {
    return clip.xy / clip.w * 0.5 * frame.size;
}

void main() {
    Birth birth = birth_of(stream, gl_VertexIndex / 6);
    float seconds = birth.age * stream.life;
    Trace from = trace(stream, birth, seconds);
    vec4 more = hash(uvec3(birth.random.xyz * 65536.0));
    float age = birth.age / mix(0.3, 1.0, birth.random.x * birth.random.x);

    vec3 position = flight(birth, from, seconds);
    vec4 head = project(0, position), tail = project(0, flight(birth, from, max(seconds - SHUTTER, 0.0)));
    vec3 up = vec3(frame.clip_from_world[0][0].y, frame.clip_from_world[0][1].y, frame.clip_from_world[0][2].y);
    float own = radius * (0.6 + 0.8 * more.y) * length(up) * 0.5 * frame.size.y / head.w;
    float drawn = max(own, LEAST_RADIUS);
    vec2 path = pixel_of(head) - pixel_of(tail), along = normalize(path + vec2(1e-4, 0.0));
    float half_length = 0.5 * length(path) / drawn;
    streak = vec3((2.0 * quad_corner(gl_VertexIndex) - 1.0) * vec2(half_length + 1.0, 1.0), half_length);
    vec2 pixel = pixel_of(head) - 0.5 * path + drawn * (along * streak.x + vec2(-along.y, along.x) * streak.y);

    float twinkle = 0.025 * sin(seconds * (20.0 + 25.0 * more.z) + 40.0 * more.w);
    vec3 light = rgb_from_xyz(black_body_xyz(kelvin * (1.0 - 0.3 * age * age - 0.08 * more.z + twinkle)));
    light *= (own * own) / (drawn * drawn) / (1.0 + half_length) * (1.0 - smoothstep(0.8, 1.0, age));
    radiance = expose(light) * (add_haze(vec3(1.0), position) - add_haze(vec3(0.0), position));
    bool exists = age < 1.0 && more.x < share * from.intensity && min(head.w, tail.w) > 0.0;
    gl_Position = exists ? vec4(2.0 * pixel * frame.inverse_size, head.z / head.w, 1.0) : vec4(-2.0, -2.0, 0.0, 1.0);
}
