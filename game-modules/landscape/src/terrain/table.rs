//! Gradient noise from a table of bytes, which every processor and device reads alike.

use bunraku::{
    Random,
    math::{UVec2, Vec2, Vec3, vec2},
};

const SIDE: usize = 256;
/// Coordinates are fixed-point numbers, whose upper eight bits count cells.
pub(super) const CELL: u32 = 1 << 24;
/// Makes the noise span about -1 to 1.
const SCALE: f32 = 2.0 / 7.5;
/// Neither the noise nor its change over one cell is greater.
pub(super) const MOST: f32 = 2.0;
pub(super) const STEEPEST: f32 = 5.0;

pub(crate) struct Table {
    /// The four bytes around each cell, so that one read serves an octave.
    pub(crate) cells: Vec<u32>,
    /// A place where the noise is about at its lowest.
    pub(super) hollow: UVec2,
}

impl Table {
    pub(super) fn new(seed: u32) -> Self {
        let mut random = Random::new(seed.into());
        let bytes: Vec<u8> =
            (0..SIDE * SIDE / 8).flat_map(|_| random.bits().to_le_bytes()).collect();
        let around = |index: usize| {
            let at = |x, z| bytes[(index / SIDE + z) % SIDE * SIDE + (index + x) % SIDE];
            u32::from_le_bytes([at(0, 0), at(1, 0), at(0, 1), at(1, 1)])
        };
        let mut table = Self { cells: (0..SIDE * SIDE).map(around).collect(), hollow: UVec2::ZERO };
        let places = (0..256).map(|_| UVec2::new(random.bits() as u32, random.bits() as u32));
        let lowest = places.min_by(|a, b| table.noise(*a).x.total_cmp(&table.noise(*b).x));
        table.hollow = lowest.unwrap_or_default();
        table
    }

    /// The noise, and its change for each cell along the table's two axes.
    #[inline]
    pub(super) fn noise(&self, place: UVec2) -> Vec3 {
        let cell = place / CELL;
        let bytes = self.cells[cell.y as usize * SIDE + cell.x as usize].to_le_bytes();
        let t = (place % CELL).as_vec2() / CELL as f32;
        let ease = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
        let pace = t * t * (t - 1.0) * (t - 1.0) * 30.0;

        let ramp = |byte: u8, corner: Vec2| {
            let gradient = vec2(f32::from(byte & 15), f32::from(byte >> 4)) - 7.5;
            Vec3::new(gradient.dot(t - corner), gradient.x, gradient.y)
        };
        let between = |from: Vec3, to: Vec3, ease: f32, pace: Vec3| {
            from + (to - from) * ease + pace * (to.x - from.x)
        };
        let across = |left, right| between(left, right, ease.x, Vec3::Y * pace.x);
        let near = across(ramp(bytes[0], Vec2::ZERO), ramp(bytes[1], Vec2::X));
        let far = across(ramp(bytes[2], Vec2::Y), ramp(bytes[3], Vec2::ONE));
        between(near, far, ease.y, Vec3::Z * pace.y) * SCALE
    }
}
