//! The height field on the processor. `bake.comp` does the same sums on the device.
//!
//! A `Vec3` here is a value and its slopes along X and Z.

use super::{
    settings::{MAX_OCTAVES, Shape},
    table::{self, CELL, Table},
};
use bunraku::{
    Random,
    anim::ground::{Ground, Surface},
    math::{DVec2, IVec2, UVec2, Vec3},
};
use bytemuck::{Pod, Zeroable};
use std::{ops::Range, sync::Arc};

/// Metres. Whatever the device works out lies on a lattice of this spacing.
pub(crate) const UNIT: f64 = 1.0 / 16.0;

/// The waves are those of the ranges, of their crests, of the ground's tone, and of the hills.
const RANGE_WAVE: usize = 0;
const CREST_WAVES: Range<usize> = 1..4;
const FIRST_HILL_WAVE: usize = 6;
const MAX_WAVES: usize = FIRST_HILL_WAVE + MAX_OCTAVES as usize;
/// In wavelengths of the hills, and with their weights.
const RANGE_WIDTH: f32 = 10.0;
const CRESTS: [(f32, f32); 3] = [(7.0, 0.42), (3.3, 0.17), (1.5, 0.06)];
/// In metres, and with their weights.
const TONES: [(f32, f32); 2] = [(19.0, 0.55), (3.7, 0.45)];
/// Not quite 2, so that the octaves' cells never line up.
const LACUNARITY: f32 = 2.03;
/// Where the ranges' noise is below minus this, there are none.
const PLAINS: f32 = 0.45;
const CREST_ROUNDING: f32 = 0.002;

/// One octave: how the table lies on the world. As `Wave` of `bake.comp`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Wave {
    /// The step in the table for each [`UNIT`].
    along_x: IVec2,
    along_z: IVec2,
    offset: UVec2,
    weight: f32,
    padding: f32,
}

impl Wave {
    fn new((wavelength, weight): (f32, f32), random: &mut Random) -> Self {
        let (sine, cosine) = libm::sincos(random.between(0.0..6.3).into());
        let step = DVec2::new(cosine, sine) * (f64::from(CELL) * UNIT / f64::from(wavelength));
        let along_x = step.round().as_ivec2();
        let offset = UVec2::new(random.bits() as u32, random.bits() as u32);
        Self { along_x, along_z: along_x.perp(), offset, weight, padding: 0.0 }
    }

    fn steepest(&self) -> f32 {
        table::STEEPEST * self.along_x.as_vec2().length() / (CELL as f32 * UNIT as f32)
    }
}

/// The terrain for one state of the settings.
pub(crate) struct Relief {
    pub(crate) shape: Shape,
    pub(crate) table: Arc<Table>,
    pub(crate) waves: [Wave; MAX_WAVES],
    /// Is taken from every height, so that the origin lies on the ground.
    pub(crate) origin_height: f32,
}

impl Relief {
    pub(super) fn new(shape: Shape, table: Arc<Table>) -> Self {
        let range = (RANGE_WIDTH * shape.wavelength, shape.amplitude * shape.mountains);
        let crests = CRESTS.map(|(width, weight)| (width * shape.wavelength, weight));
        let hills = std::iter::successors(Some((shape.wavelength, shape.amplitude)), |it| {
            Some((it.0 / LACUNARITY, it.1 * shape.gain))
        });
        let mut sizes = [range].into_iter().chain(crests).chain(TONES).chain(hills);
        let mut random = Random::new(shape.seed.into()).fork();
        let mut waves =
            std::array::from_fn(|_| Wave::new(sizes.next().unwrap_or(range), &mut random));
        // So a game starts in a plain.
        waves[RANGE_WAVE].offset = table.hollow;
        let mut relief = Self { shape, table, waves, origin_height: 0.0 };
        relief.origin_height = relief.height(DVec2::ZERO);
        relief
    }

    pub(crate) fn wave_count(&self) -> usize {
        FIRST_HILL_WAVE + self.shape.octaves as usize
    }

    pub(crate) fn height(&self, place: DVec2) -> f32 {
        self.at(place).x
    }

    pub(super) fn surface(&self, x: f32, z: f32) -> Surface {
        let here = self.at(DVec2::new(x.into(), z.into()));
        Surface::new(here.x, Vec3::new(-here.y, 1.0, -here.z).normalize())
    }

    /// No two points that are `distance` apart differ more in height.
    pub(crate) fn greatest_rise(&self, distance: f32) -> f32 {
        let change = |wave: &Wave| (wave.steepest() * distance).min(2.0 * table::MOST);
        let sum = |waves: &[Wave]| waves.iter().map(|it| it.weight * change(it)).sum::<f32>();
        let hills = sum(&self.waves[FIRST_HILL_WAVE..self.wave_count()]) * (1.0 + self.shape.ridge);
        // The ranges' mask is at most 1 and has a slope under 0.65; their peaks stay under 1.5.
        let range = &self.waves[RANGE_WAVE];
        hills + range.weight * (change(range).min(1.5) + 2.0 * sum(&self.waves[CREST_WAVES]))
    }

    /// The height and its slopes.
    pub(crate) fn at(&self, place: DVec2) -> Vec3 {
        if self.shape.amplitude == 0.0 {
            return Vec3::ZERO;
        }
        let place = place / UNIT;
        let mut sum = Vec3::ZERO;
        for wave in &self.waves[FIRST_HILL_WAVE..self.wave_count()] {
            let value = self.noise(wave, place);
            sum += (value + (crest(value) - value) * self.shape.ridge) * wave.weight;
        }
        sum + self.mountains(place) - Vec3::X * self.origin_height
    }

    fn mountains(&self, place: DVec2) -> Vec3 {
        let range = &self.waves[RANGE_WAVE];
        let rise = self.noise(range, place) + Vec3::X * PLAINS;
        if rise.x <= 0.0 {
            return Vec3::ZERO;
        }
        let crests = self.waves[CREST_WAVES].iter();
        let peaks = crests.fold(Vec3::X, |sum, it| sum + crest(self.noise(it, place)) * it.weight);
        let below = 1.0 + rise.x * rise.x;
        let mask = (rise * (2.0 * rise.x / (below * below))).with_x(rise.x * rise.x / below);
        (mask * peaks.x + peaks * mask.x).with_x(mask.x * peaks.x) * range.weight
    }

    #[inline]
    fn noise(&self, wave: &Wave, place: DVec2) -> Vec3 {
        let exact = wave.along_x.as_dvec2() * place.x + wave.along_z.as_dvec2() * place.y;
        let value = self.table.noise(exact.as_i64vec2().as_uvec2().wrapping_add(wave.offset));
        let slope = |axis: IVec2| {
            (axis.x as f32 * value.y + axis.y as f32 * value.z) / (CELL as f32 * UNIT as f32)
        };
        Vec3::new(value.x, slope(wave.along_x), slope(wave.along_z))
    }
}

/// Folds noise about 0 into a ridge with a rounded top.
#[inline]
fn crest(value: Vec3) -> Vec3 {
    let root = (value.x * value.x + CREST_ROUNDING).sqrt();
    (value * (-2.0 * value.x / root)).with_x(0.8 - 2.0 * root)
}

impl Ground for Relief {
    fn below(&self, Vec3 { x, z, .. }: Vec3) -> Option<Surface> {
        (x.is_finite() && z.is_finite()).then(|| self.surface(x, z))
    }
}
