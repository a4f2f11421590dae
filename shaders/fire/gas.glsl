// How hot gas looks: from the smooth field, through the noise, to light and soot.
#ifndef FIRE_GAS
#define FIRE_GAS

#include "volume.glsl"

// Gas with less heat than this neither shines nor hides.
const float LEAST_HEAT = 0.16;

// All of it changes smoothly along a ray, so that it can be interpolated between two samples.
struct Gas {
    // Positive where it burns.
    float excess;
    // The field's heat, and its heat times age.
    vec2 cell;
    vec3 swirl;
};

// Where a position lies in the noise. Eddies are long in the direction in which gas leaves its
// faces: upward at rest, and backward in a swing.
vec3 noise_place(Volume volume, vec3 position) {
    float haste = length(volume.sweep), fast = smoothstep(0.7, 4.0, haste);
    vec3 along = volume.sweep / max(haste, 1e-3), offset = position - volume.middle;
    offset -= 0.85 * fast * dot(offset, along) * along;
    offset.y *= 1.0 + 0.7 * fast;
    return (volume.middle + offset) * volume.noise_scale + volume.noise_offset;
}

// The large eddies at a position, which also displace the field.
vec4 swirl_at(Volume volume, vec3 place) {
    return noise_at(place * vec3(4.0, 2.0, 4.0) - vec3(0.0, volume.clock * 0.375, volume.clock / 32.0));
}

float age_of(vec2 cell) {
    return cell.y / max(cell.x, 0.02);
}

Gas gas_at(Volume volume, vec3 place, vec4 swirl, vec2 cell) {
    vec3 fine = place * vec3(7.0, 2.0, 7.0) + vec3(0.09, 0.03, 0.09) * swirl.xyz
        - vec3(volume.clock / 16.0, volume.clock * 0.5, 0.0);
    // A flame is smooth at its root, and frays as it rises.
    float frayed = (0.4 * swirl.w + 0.75 * noise_at(fine).w) * mix(0.45, 1.0, min(3.0 * age_of(cell), 1.0));
    return Gas(cell.x - LEAST_HEAT - max(0.43 + frayed, 0.0), cell, swirl.xyz);
}

// Soot forms in a thin sheet where fuel meets air. Deeper in there is less of it.
const float SHEET = 0.16, INNER_SOOT = 0.04;

// The mean soot along a step and its mean excess: in the sheet, and then within it. They are exact
// where the excess changes evenly, so no sheet is stepped over.
void soot_between(float before, float after, out vec2 soot, out vec2 excess) {
    vec2 ends = vec2(min(before, after) - 1e-3, max(before, after) + 1e-3), lit = max(ends, 0.0);
    vec2 share = min(lit / SHEET, 1.0), square = share * share;
    vec2 sum = square * (3.0 - 2.0 * share), moment = square * share * (2.0 - 1.5 * share);
    soot = vec2(SHEET * (sum.y - sum.x), INNER_SOOT * (lit.y - lit.x)) / (ends.y - ends.x);
    float in_sheet = SHEET * (moment.y - moment.x) / max(sum.y - sum.x, 1e-6);
    excess = vec2(clamp(in_sheet, lit.x, lit.y), 0.5 * (lit.x + lit.y));
}

// Where a step has this excess: the share of the fire's temperature, and of a full flame's soot.
vec2 flame_at(Gas before, Gas after, float excess) {
    float change = after.excess - before.excess;
    float middle = 0.5 * (before.excess + after.excess);
    float along = clamp(0.5 + (excess - middle) * change / (change * change + 1e-5), 0.0, 1.0);
    vec2 cell = mix(before.cell, after.cell, along);
    float age = age_of(cell), eddy = mix(before.swirl.z, after.swirl.z, along);
    float hotness = 0.85 + 0.15 * cell.x - 0.14 * age * age + 0.33 * min(excess, 0.45) + 0.08 * eddy;
    // Soot takes time to form, so a flame is clear at its root. At its tip the soot burns away.
    return vec2(hotness, mix(0.2, 1.0, smoothstep(0.05, 0.35, age)) * (1.0 - smoothstep(0.65, 1.1, age)));
}

// Smoke has no sheet, and thins out softly.
float smoke_in(Gas gas) {
    float cloud = max(gas.cell.x - LEAST_HEAT, 0.0);
    return 0.6 * cloud * smoothstep(-0.15, 0.4, gas.excess);
}

#endif
