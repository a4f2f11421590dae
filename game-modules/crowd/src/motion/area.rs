//! Rectangles in X and Z.

use bunraku::math::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Area {
    pub(super) min: Vec2,
    pub(super) max: Vec2,
}

impl Area {
    pub(super) const NOWHERE: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    pub(super) fn at(place: Vec2) -> Self {
        Self { min: place, max: place }
    }

    pub(super) fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(super) fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub(super) fn widened(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub(super) fn holds(self, other: Self) -> bool {
        self.union(other) == self
    }
}
