//! The terrain's settings.

use crate::settings::within;
use bunraku::prelude::*;

pub(super) const MAX_OCTAVES: u32 = 10;

/// A ground that needs no files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GroundMaterial {
    /// Dark earth with pebbles and twigs.
    Soil,
    /// Worn flagstones.
    Stone,
}

/// The section `terrain`. A change is drawn in the next frame, and walked on in the next step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainSettings {
    /// About how many metres the hills rise and fall. 0 is a plane at y = 0.
    pub amplitude: f32,
    /// The metres between the widest hills.
    pub wavelength: f32,
    /// How many sizes of hill there are, each half as wide as the last.
    pub octaves: u32,
    /// The height of each size over that of the last.
    pub gain: f32,
    /// From rolling downs at 0 to sharp crests at 1.
    pub ridge: f32,
    /// The height of the ranges between the plains, in amplitudes.
    pub mountains: f32,
    /// Shuffles the table of noise.
    pub seed: u32,
    /// The metres between the nearest vertices, kept to a multiple of 1/8.
    pub spacing: f32,
    /// The metres that the rings reach at least.
    pub distance: f32,
    /// The ground while `texture_set` is empty.
    pub material: GroundMaterial,
    /// A folder of tiling maps, or empty.
    pub texture_set: String,
    /// The metres after which the maps repeat.
    pub tile_size: f32,
    /// Multiplies their colour.
    pub tint: Vec3,
    /// How green the ground is where grass grows, from 0 to 1.
    pub moss: f32,
}

impl Default for TerrainSettings {
    fn default() -> Self {
        Self {
            amplitude: 3.0,
            wavelength: 50.0,
            octaves: 5,
            gain: 0.42,
            ridge: 0.0,
            mountains: 40.0,
            seed: 42,
            spacing: 0.5,
            distance: 2000.0,
            material: GroundMaterial::Soil,
            texture_set: String::new(),
            tile_size: 3.5,
            tint: Vec3::ONE,
            moss: 0.8,
        }
    }
}

impl Section for TerrainSettings {
    const NAME: &str = "terrain";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let materials = &[("soil", GroundMaterial::Soil), ("stone", GroundMaterial::Stone)];
        vec![
            Field::number("amplitude", &mut self.amplitude, 0.0..=200.0)
                .unit("m")
                .about("How far the hills rise and fall; 0 is flat"),
            Field::number("wavelength", &mut self.wavelength, 4.0..=1000.0)
                .unit("m")
                .about("Between the widest hills"),
            Field::integer("octaves", &mut self.octaves, 1..=MAX_OCTAVES)
                .about("How many sizes of hill there are"),
            Field::number("gain", &mut self.gain, 0.0..=0.8)
                .about("The height of each size over that of the last"),
            Field::number("ridge", &mut self.ridge, 0.0..=1.0)
                .about("From rolling downs to sharp crests"),
            Field::number("mountains", &mut self.mountains, 0.0..=200.0)
                .about("The height of the ranges between the plains, in amplitudes"),
            Field::integer("seed", &mut self.seed, 0..=u32::MAX)
                .rebuilds()
                .about("Shuffles the noise"),
            Field::number("spacing", &mut self.spacing, 0.125..=4.0)
                .unit("m")
                .about("Between the nearest vertices, in steps of 0.125"),
            Field::number("distance", &mut self.distance, 10.0..=20_000.0)
                .unit("m")
                .about("How far the rings reach"),
            Field::choice("material", &mut self.material, materials)
                .rebuilds()
                .about("The ground when there is no texture set"),
            Field::text("texture_set", &mut self.texture_set)
                .rebuilds()
                .about("A folder of tiling maps"),
            Field::number("tile_size", &mut self.tile_size, 0.1..=100.0)
                .unit("m")
                .about("After which the maps repeat"),
            Field::color("tint", &mut self.tint, 0.0..=4.0).about("Multiplies their colour"),
            Field::number("moss", &mut self.moss, 0.0..=1.0)
                .about("How green the ground is where grass grows"),
        ]
    }
}

/// The settings that decide heights, each within its range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    pub(super) amplitude: f32,
    pub(super) wavelength: f32,
    pub(super) octaves: u32,
    pub(super) gain: f32,
    pub(crate) ridge: f32,
    pub(super) mountains: f32,
    pub(crate) seed: u32,
}

impl Shape {
    pub(super) fn of(settings: &TerrainSettings) -> Self {
        Self {
            amplitude: within(settings.amplitude, 0.0, 200.0),
            wavelength: within(settings.wavelength, 4.0, 1000.0),
            octaves: settings.octaves.clamp(1, MAX_OCTAVES),
            gain: within(settings.gain, 0.0, 0.8),
            ridge: within(settings.ridge, 0.0, 1.0),
            mountains: within(settings.mountains, 0.0, 200.0),
            seed: settings.seed,
        }
    }
}
