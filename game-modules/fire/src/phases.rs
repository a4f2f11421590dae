//! How far a fire's flicker has got. Its pace and grain follow the height, so these are summed step
//! by step: a fire that grows then neither jumps nor runs backward.

use crate::wake::LONGEST_LIFE;
use bunraku::{STEP, math::DVec3};

/// The seconds that gas lives in flames of this height, and in the plume above them.
pub(crate) fn lives(height: f32) -> [f32; 2] {
    [0.6, 1.5].map(|seconds| (seconds * height.sqrt()).min(LONGEST_LIFE))
}

#[derive(Clone, Copy)]
pub(crate) struct Phases {
    /// How many of those have passed.
    lives: [f64; 2],
    height: f32,
    shift: DVec3,
}

impl Phases {
    /// Fires with different seeds do not flicker together.
    pub(crate) fn new(height: f32, seed: u32) -> Self {
        Self { lives: [f64::from(seed % 1024) * 1.37; 2], height, shift: DVec3::ZERO }
    }

    pub(crate) fn step(&mut self, height: f32, origin: DVec3) {
        *self = Self { lives: self.lives(height, -1.0), height, shift: self.shift(height, origin) };
    }

    /// Those that had passed `lag` steps ago.
    pub(crate) fn lives(&self, height: f32, lag: f32) -> [f64; 2] {
        [0, 1].map(|gas| self.lives[gas] - f64::from(lag * STEP / lives(height)[gas]))
    }

    /// Added to a position over the height, it gives a place in the noise, which then grows about
    /// `origin` and not about the world's.
    pub(crate) fn shift(&self, height: f32, origin: DVec3) -> DVec3 {
        let growth = origin * (f64::from(self.height).recip() - f64::from(height).recip());
        if growth.is_finite() { self.shift + growth } else { self.shift }
    }
}
