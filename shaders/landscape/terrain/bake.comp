#version 460
// Works out one ring's heights, slopes and tones. `relief.rs` does the same sums on the processor.

layout(local_size_x = 8, local_size_y = 8) in;

// One octave. Its coordinates are fixed-point numbers that wrap with the table, so they are exact
// at any distance from the origin.
struct Wave {
    ivec2 along_x;
    ivec2 along_z;
    ivec2 offset;
    float weight;
    float padding;
};

const int RANGE_WAVE = 0;
const int FIRST_CREST_WAVE = 1;
const int FIRST_TONE_WAVE = 4;
const int FIRST_HILL_WAVE = 6;

layout(set = 1, binding = 0) uniform Waves { Wave waves[16]; };
// The four bytes around each cell of the table.
layout(set = 1, binding = 1) readonly buffer Table { uint at[]; } table;
layout(set = 1, binding = 2, rgba32f) uniform writeonly image2D ring;

layout(push_constant) uniform Constants {
    // In the lattice's units.
    ivec2 corner;
    int spacing;
    int side;
    int wave_count;
    float ridge;
    float origin_height;
    float unit;
};

const float PLAINS = 0.45;
const float CREST_ROUNDING = 0.002;

// A byte holds a gradient.
float ramp(uint byte, vec2 offset) {
    return (float(byte & 15u) - 7.5) * offset.x + (float((byte >> 4) & 15u) - 7.5) * offset.y;
}

float noise(int wave, ivec2 place) {
    uvec2 exact = uvec2(waves[wave].along_x * place.x + waves[wave].along_z * place.y + waves[wave].offset);
    uint bytes = table.at[(exact.y >> 24) << 8 | exact.x >> 24];
    vec2 t = vec2(exact & 0xffffffu) / 16777216.0;
    vec2 ease = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    vec2 left = vec2(ramp(bytes, t), ramp(bytes >> 16, t - vec2(0.0, 1.0)));
    vec2 right = vec2(ramp(bytes >> 8, t - vec2(1.0, 0.0)), ramp(bytes >> 24, t - 1.0));
    vec2 rows = left + (right - left) * ease.x;
    return (rows.x + (rows.y - rows.x) * ease.y) * (2.0 / 7.5);
}

float crest(float value) {
    return 0.8 - 2.0 * sqrt(value * value + CREST_ROUNDING);
}

float height_at(ivec2 place) {
    float hills = 0.0, peaks = 1.0;
    for (int wave = FIRST_HILL_WAVE; wave < wave_count; wave++) {
        float value = noise(wave, place);
        hills += waves[wave].weight * (value + (crest(value) - value) * ridge);
    }
    for (int wave = FIRST_CREST_WAVE; wave < FIRST_TONE_WAVE; wave++) {
        peaks += waves[wave].weight * crest(noise(wave, place));
    }
    float rise = max(noise(RANGE_WAVE, place) + PLAINS, 0.0);
    return hills + waves[RANGE_WAVE].weight * (rise * rise / (1.0 + rise * rise)) * peaks - origin_height;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (max(texel.x, texel.y) >= side) return;
    ivec2 place = corner + texel * spacing;
    // Across one cell, so that shading claims no detail that the triangles lack.
    ivec2 x = ivec2(spacing / 2, 0), z = x.yx;
    vec2 rise = vec2(height_at(place + x) - height_at(place - x), height_at(place + z) - height_at(place - z));
    float tone = 0.0;
    for (int wave = FIRST_TONE_WAVE; wave < FIRST_HILL_WAVE; wave++) tone += waves[wave].weight * noise(wave, place);
    imageStore(ring, texel, vec4(height_at(place), rise / (float(spacing) * unit), tone));
}
