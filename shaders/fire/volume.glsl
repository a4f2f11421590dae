// A box of cells that holds one fire's flames, or the plume above them.
#ifndef FIRE_VOLUME
#define FIRE_VOLUME

#include "burn.glsl"

// A tile notes in which of this many slices of a volume's depth there is something.
const int SLICES = 32, MAX_VOLUMES = 32;
// A cell's word holds heat in its upper half, and heat times age in its lower, in these units.
const float HEAT_UNITS = 256.0;

struct Volume {
    vec3 corner;
    // The side of a cell in metres.
    float cell;
    uvec3 size;
    uint first_cell;
    // From positions to the noise, which stands still in the world.
    vec3 noise_offset;
    float noise_scale;
    // The metres that the wind carries gas in its life.
    vec3 drift;
    // The metres that gas rises in its life.
    float rise;
    // Of the burning faces.
    vec3 middle;
    // Of a parcel.
    float radius;
    // The fire's light at one metre, for smoke.
    vec3 firelight;
    // The heat in the middle of a parcel.
    float weight;
    // The view depths at which the slices start, of a slice, and of a step.
    float near;
    float slice;
    float step;
    // Where its cells lie in the field.
    uint first_layer;
    // Of the hottest gas.
    float kelvin;
    // The share of light that the thickest gas stops, per metre.
    float extinction;
    // The metres that its gas shifts a picture behind it, per metre.
    float haze;
    float turbulence;
    // Lives since the start, modulo 256.
    float clock;
    // The metres from a face within which gas always burns.
    float sheath;
    // How far the noise may displace the field, in cells.
    float warp;
    uint is_plume;
    // The recent velocity of the faces, in units of the speed at which gas rises.
    vec3 sweep;
    float padding;
};

layout(set = 1, binding = 2) uniform Volumes { Volume at[MAX_VOLUMES]; } volumes;

uint cell_index(Volume volume, uvec3 cell) {
    return volume.first_cell + (cell.z * volume.size.y + cell.y) * volume.size.x + cell.x;
}

// Each tile has a word with a bit for each volume, and then a word of slices for each volume.
uint slices_index(uint volume, uint tile) {
    return (1 + volume) * burn.tiles.x * burn.tiles.y + tile;
}

#endif
