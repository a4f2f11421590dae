// Where and when things left the burning faces. Nothing is kept from frame to frame: a parcel or
// an ember follows from its number, the time, and the emitter's recent poses.
#ifndef FIRE_BIRTHS
#define FIRE_BIRTHS

#include "hash.glsl"

const float STEPS_PER_SECOND = 60.0;

// A steady flow of things that each live at most `life` seconds.
struct Stream {
    uint count;
    // Lives since the start, modulo 256.
    float clock;
    float life;
    uint seed;
    // The emitter's steps, newest first, and the poses of its pieces in each.
    uint first_step;
    uint first_pose;
    uint step_count;
    uint piece_count;
    // The steps by which the frame lies before the newest.
    float lag;
    uint face_count;
    uvec2 padding;
};

struct Face {
    vec3 a;
    // The share of the burning area up to and including this face.
    float share;
    vec3 b;
    uint piece;
    vec3 c;
    float padding;
};

layout(set = 1, binding = 3) readonly buffer Intensities { float at[]; } intensities;
layout(set = 1, binding = 4) readonly buffer Poses { mat3x4 at[]; } poses;
layout(set = 2, binding = 0) readonly buffer Faces { Face at[]; } faces;

struct Birth {
    // In the model's rest pose.
    vec3 place;
    uint piece;
    // The share of the stream's life since.
    float age;
    vec4 random;
};

Birth birth_of(Stream stream, uint index) {
    float lives = stream.clock - (float(index) + 0.5) / float(stream.count);
    uint generation = uint(int(floor(lives))) & 255u;
    // Successive births are spread evenly over the area, so that few are needed.
    uvec3 spread = uvec3(0x9e3779b9u, 0xc13fa9a9u, 0x91e10da6u) * (index + generation * stream.count + stream.seed);
    vec3 where = vec3(spread >> 8) / 16777216.0;
    uint low = 0, high = stream.face_count - 1;
    while (low < high) {
        uint middle = (low + high) / 2;
        bool is_past = faces.at[middle].share <= where.x;
        low = is_past ? middle + 1 : low;
        high = is_past ? high : middle;
    }
    Face face = faces.at[low];
    vec2 across = where.y + where.z > 1.0 ? 1.0 - where.yz : where.yz;
    vec3 place = face.a + (face.b - face.a) * across.x + (face.c - face.a) * across.y;
    return Birth(place, face.piece, fract(lives), hash(uvec3(index, generation, stream.seed)));
}

// A point of the emitter in the past.
struct Trace {
    vec3 position;
    vec3 velocity;
    float intensity;
    // Metres for each unit of the model.
    float scale;
};

Trace trace(Stream stream, Birth birth, float seconds_ago) {
    float steps = clamp(stream.lag + seconds_ago * STEPS_PER_SECOND, 0.0, float(stream.step_count) - 1.001);
    uint newer = uint(steps), pose = stream.first_pose + newer * stream.piece_count + birth.piece;
    vec3 after = vec4(birth.place, 1.0) * poses.at[pose];
    vec3 before = vec4(birth.place, 1.0) * poses.at[pose + stream.piece_count];
    vec3 position = mix(after, before, fract(steps)), velocity = (after - before) * STEPS_PER_SECOND;
    return Trace(position, velocity, intensities.at[stream.first_step + newer], length(poses.at[pose][0].xyz));
}

#endif
