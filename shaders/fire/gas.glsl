// How hot gas looks: from the smooth field, through the noise, to light and soot.
#ifndef FIRE_GAS
#define FIRE_GAS

#include "volume.glsl"

// Gas with less heat than this neither shines nor hides.
const float LEAST_HEAT = 0.16;

struct Gas {
    // Positive where it burns.
    float excess;
    // Shares of the fire's temperature, and of the soot of a full-grown flame.
    float hotness;
    float soot;
    // Which way it bends light.
    vec2 bend;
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

// `cell` is the field's heat, and its heat times age.
Gas gas_at(Volume volume, vec3 place, vec4 swirl, vec2 cell) {
    float age = cell.y / max(cell.x, 0.02);
    vec3 fine = place * vec3(7.0, 2.0, 7.0) + vec3(0.09, 0.03, 0.09) * swirl.xyz - vec3(volume.clock / 16.0, volume.clock * 0.5, 0.0);
    float eaten = max(0.43 + (0.4 * swirl.w + 0.75 * noise_at(fine).w) * mix(0.45, 1.0, min(3.0 * age, 1.0)), 0.0);
    float excess = cell.x - LEAST_HEAT - eaten;
    float hotness = 0.83 + 0.15 * cell.x - 0.14 * age * age + 0.3 * clamp(excess, 0.0, 0.45) + 0.055 * swirl.z;
    // Soot takes time to form, so a flame is clear at its root. At its tip the soot burns away.
    float soot = mix(0.2, 1.0, smoothstep(0.05, 0.35, age)) * smoothstep(1.1, 0.65, age);
    return Gas(excess, hotness, soot, swirl.xy * max(cell.x - LEAST_HEAT, 0.0));
}

// Soot forms in a thin sheet where fuel meets air. Deeper in there is less of it.
const float SHEET = 0.16, INNER_SOOT = 0.04;

// The integral of soot over excess.
float soot_below(float excess) {
    float share = clamp(excess / SHEET, 0.0, 1.0);
    return SHEET * share * share * (3.0 - 2.0 * share) + INNER_SOOT * max(excess, 0.0);
}

// The mean soot along a step, exact where the excess changes evenly. So no sheet is stepped over,
// and brightness does not depend on the length of the steps.
float mean_soot(float before, float after) {
    float low = min(before, after) - 2e-3, high = max(before, after);
    return (soot_below(high) - soot_below(low)) / (high - low);
}

#endif
