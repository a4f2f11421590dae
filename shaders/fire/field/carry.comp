#version 460
// Carries parcels of hot gas away from the faces, and adds their heat to the cells.
// `Gas::reach` in gas.rs bounds these motions.
#include "../births.glsl"
#include "../volume.glsl"

layout(local_size_x = 64) in;
layout(set = 1, binding = 6) buffer Heat { uint at[]; } heat;

layout(push_constant) uniform Constants {
    Stream stream;
    uint index;
};

// The seconds for which gas keeps up with the face that it left.
const float CLING = 0.02;
// The seconds of its path along which a fast parcel is spread, in at most this many balls.
const float SMEAR = 0.016, MOST_BALLS = 6.0;

struct Parcel {
    vec3 position;
    float heat;
    // From 0 at its birth to 1 when it is spent.
    float age;
    // From it to the end of the streak that it is drawn out into.
    vec3 tail;
};

// Gas speeds up as it rises.
float risen(float age) {
    return age * (0.35 + 0.65 * age);
}

// Eddies that rise with the gas, and wrinkle it more the older it is.
vec3 eddies(Volume volume, vec3 position, float age) {
    vec3 place = position * volume.noise_scale + volume.noise_offset;
    vec3 large = noise_at(place - vec3(0.0, volume.clock * 0.125, volume.clock / 32.0)).xyz;
    vec3 small = noise_at(place * vec3(2.0, 3.0, 2.0) - vec3(volume.clock / 16.0, volume.clock * 0.5, 0.0)).xyz;
    return (0.2 * large + 0.17 * small) * vec3(1.0, 0.6, 1.0) * (volume.rise * volume.turbulence * age);
}

// How fiercely a place burns at a time, from -1 to 1. Its peaks are the roots of tongues.
float fierceness(vec3 place, float clock) {
    return noise_at(place * vec3(4.0, 1.0, 4.0) + vec3(0.0, clock * 0.1875, 0.0)).w;
}

// The horizontal way to the nearest tongue.
vec2 toward_tongue(vec3 place, float clock) {
    const vec3 X = vec3(0.009, 0.0, 0.0), Z = X.zyx;
    return vec2(fierceness(place + X, clock), fierceness(place + Z, clock))
        - vec2(fierceness(place - X, clock), fierceness(place - Z, clock));
}

Parcel flame(Volume volume, Birth birth) {
    float seconds = birth.age * stream.life, born = volume.clock - birth.age;
    Trace from = trace(stream, birth, seconds - CLING * (1.0 - exp(-seconds / CLING)));
    // Its face's speed, in units of the speed at which gas rises.
    float haste = length(from.velocity) * stream.life / volume.rise, fast = smoothstep(0.5, 3.0, haste);

    // Tongues stand on places of the world. On a fast emitter they stand on places of its own,
    // which draws them out along its path.
    vec3 root = from.position * volume.noise_scale + volume.noise_offset;
    vec3 own_root = birth.place * from.scale * volume.noise_scale * vec3(1.0, 3.0, 1.0);
    float own_fierce = fierceness(own_root, born), fierce = mix(fierceness(root, born), own_fierce, fast);
    float span = mix(0.35, 1.0, smoothstep(-0.5, 0.3, fierce)) * mix(1.0, 0.55, fast);
    float age = birth.age / (span * sqrt(clamp(from.intensity, 0.01, 1.0)));

    vec3 position = from.position + (vec3(0.0, volume.rise, 0.0) + volume.drift) * risen(birth.age);
    // Rising gas draws in the air around it, which necks each tongue and the whole fire.
    vec2 inward = volume.middle.xz - from.position.xz;
    inward *= 0.3 / (length(inward) + 0.5 * volume.rise);
    position.xz += (inward + 0.13 * toward_tongue(root, born)) * (volume.rise * birth.age * (1.0 - fast));
    // The wake of a fast emitter is rough, and throws up streamers.
    position += eddies(volume, position, birth.age * (1.0 + 0.5 * fast));
    position.y += fast * volume.rise * birth.age * (0.3 + own_fierce);

    // Gas spreads thin as it speeds up, and behind a fast emitter, which also fans it.
    float rising = (0.4 + 2.6 * birth.age) * (1.0 - age * age * age);
    float trailing = (4.0 + min(haste, 21.0)) * (0.42 + 0.6 * age) * (1.0 - age) * (1.0 + 0.6 * own_fierce);
    float fed = mix(rising, trailing, fast);
    vec3 tail = -SMEAR * fast * from.velocity;
    return Parcel(position, from.intensity * fed, mix(age, 0.12 + 0.88 * pow(age, 0.8), fast), tail);
}

Parcel smoke(Volume volume, Birth birth) {
    Trace from = trace(stream, birth, birth.age * stream.life);
    vec3 position = from.position + vec3(0.0, volume.rise * (0.12 + 0.88 * birth.age), 0.0);
    position += volume.drift * risen(birth.age);
    position.xz += (birth.random.xy - 0.5) * (0.2 * volume.rise * birth.age);
    position += eddies(volume, position, 0.6 * birth.age);
    float presence = smoothstep(0.0, 0.3, birth.age) * (1.0 - birth.age);
    return Parcel(position, from.intensity * presence, birth.age, vec3(0.0));
}

// `dither` is even in [0, 1), so that the faint parcels of a distant fire do not all round to 0.
void deposit(Volume volume, Parcel parcel, float dither) {
    vec3 middle = (parcel.position - volume.corner) / volume.cell - 0.5;
    float radius = volume.radius / volume.cell;
    ivec3 low = max(ivec3(ceil(middle - radius)), 0);
    ivec3 high = min(ivec3(floor(middle + radius)), ivec3(volume.size) - 1);
    for (int z = low.z; z <= high.z; z++) {
        for (int y = low.y; y <= high.y; y++) {
            for (int x = low.x; x <= high.x; x++) {
                vec3 offset = (vec3(x, y, z) - middle) / radius;
                float share = 1.0 - dot(offset, offset);
                if (share <= 0.0) continue;
                float amount = parcel.heat * volume.weight * HEAT_UNITS * share * share;
                uint word = uint(amount + dither) << 16 | uint(amount * parcel.age + dither);
                atomicAdd(heat.at[cell_index(volume, uvec3(x, y, z))], word);
            }
        }
    }
}

void main() {
    if (gl_GlobalInvocationID.x >= stream.count) return;
    Volume volume = volumes.at[index];
    Birth birth = birth_of(stream, gl_GlobalInvocationID.x);
    Parcel parcel = volume.is_plume != 0 ? smoke(volume, birth) : flame(volume, birth);
    if (parcel.age >= 1.0 || parcel.heat <= 0.0) return;
    float balls = min(1.0 + floor(length(parcel.tail) / volume.radius), MOST_BALLS);
    parcel.heat /= balls;
    for (float ball = 0.0; ball < balls; ball++) {
        deposit(volume, parcel, birth.random.w);
        parcel.position += parcel.tail / balls;
    }
}
