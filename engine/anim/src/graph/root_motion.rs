//! Travel and turn over the ground.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A move over the ground, in the frame that the character had before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RootMotion {
    x: f32,
    z: f32,
    turn: f32,
}

impl RootMotion {
    /// Stays in place.
    pub const NONE: Self = Self { x: 0.0, z: 0.0, turn: 0.0 };

    /// Travels, ignoring height, and turns by `turn` radians about +Y.
    pub fn new(travel: Vec3, turn: f32) -> Self {
        Self { x: travel.x, z: travel.z, turn }
    }

    /// The travel, with +Z ahead of the character and no height.
    pub fn travel(self) -> Vec3 {
        Vec3::new(self.x, 0.0, self.z)
    }

    /// The travel in the world, for a character that was turned by `yaw` about +Y.
    pub fn travel_facing(self, yaw: f32) -> Vec3 {
        turned(self.travel(), yaw)
    }

    /// Radians about +Y, so positive to the left. It is not wrapped.
    pub fn turn(self) -> f32 {
        self.turn
    }

    /// This move, and then `next` from where it ends.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self::new(self.move_point(next.travel()), self.turn + next.turn)
    }

    pub(super) fn is_finite(self) -> bool {
        self.travel().is_finite() && self.turn.is_finite()
    }

    pub(super) fn move_point(self, point: Vec3) -> Vec3 {
        self.travel() + turned(point, self.turn)
    }

    pub(super) fn inverse(self) -> Self {
        Self::new(-self.travel_facing(-self.turn), -self.turn)
    }

    /// This move `count` times over; a negative count undoes it.
    pub(super) fn repeated(self, count: i64) -> Self {
        let (mut total, mut power) = (Self::NONE, if count < 0 { self.inverse() } else { self });
        let mut left = count.unsigned_abs();
        while left > 0 {
            if left % 2 == 1 {
                total = total.then(power);
            }
            (power, left) = (power.then(power), left / 2);
        }
        total
    }

    /// Adds a share of another move over the same time.
    pub(super) fn plus(self, other: Self, weight: f32) -> Self {
        Self::new(self.travel() + other.travel() * weight, self.turn + other.turn * weight)
    }

    pub(super) fn times(self, factor: f32) -> Self {
        Self::NONE.plus(self, factor)
    }

    pub(super) fn lerp(self, other: Self, weight: f32) -> Self {
        self.times(1.0 - weight).plus(other, weight)
    }
}

/// `vector` turned about +Y.
pub(super) fn turned(vector: Vec3, angle: f32) -> Vec3 {
    if angle == 0.0 {
        return vector;
    }
    let (sin, cos) = libm::sincosf(angle);
    Vec3::new(vector.x * cos + vector.z * sin, vector.y, vector.z * cos - vector.x * sin)
}

/// The same direction as an angle within half a turn of 0.
pub(super) fn short_way(angle: f32) -> f32 {
    libm::remainderf(angle, std::f32::consts::TAU)
}
