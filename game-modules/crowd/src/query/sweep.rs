//! The part of the ground that a query asks about.

use bunraku::math::{DVec2, Vec2};

/// Metres that cover the rounding of places far from the origin.
const SLACK: f64 = 0.1;

/// A square that slides along a line in X and Z.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    start: DVec2,
    direction: DVec2,
    /// In multiples of `direction`. It may be infinite.
    length: f64,
    half_side: f64,
}

impl Sweep {
    pub(super) fn around(point: Vec2, radius: f32) -> Self {
        Self::along(point, Vec2::ZERO, 0.0, radius)
    }

    pub(super) fn along(start: Vec2, direction: Vec2, length: f32, radius: f32) -> Self {
        let (start, direction) = (start.as_dvec2(), direction.as_dvec2());
        Self { start, direction, length: length.into(), half_side: f64::from(radius) + SLACK }
    }

    /// Whether it touches the rectangle between these corners.
    pub(super) fn meets(&self, min: DVec2, max: DVec2) -> bool {
        let (min, max) = (min - self.half_side - self.start, max + self.half_side - self.start);
        let (mut enters, mut leaves) = (0.0, self.length);
        for axis in 0..2 {
            if self.direction[axis] != 0.0 {
                let [a, b] = [min[axis], max[axis]].map(|side| side / self.direction[axis]);
                (enters, leaves) = (a.min(b).max(enters), a.max(b).min(leaves));
            } else if min[axis] > 0.0 || max[axis] < 0.0 {
                return false;
            }
        }
        enters <= leaves
    }
}
