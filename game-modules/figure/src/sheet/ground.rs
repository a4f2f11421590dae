//! The ground that slides or turns under a loop that plays on the spot.

use bunraku::math::{Vec2, Vec4, vec3, vec4};

use crate::rotation::yaw;

/// How the body moves in one cycle. It either travels or turns.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    /// Along X and Z.
    stride: Vec2,
    degrees: f32,
}

impl Ground {
    pub(super) fn new(travel: [f32; 2], turn: f32, seconds: f32) -> Self {
        Self { stride: Vec2::from(travel) * seconds, degrees: turn * seconds }
    }

    pub(super) fn mirrored(self) -> Self {
        Self { stride: self.stride.with_x(-self.stride.x), degrees: -self.degrees }
    }

    /// Takes a footprint, as X, Z and heading, along with the body for some cycles.
    pub(super) fn carry(self, step: Vec4, cycles: f32) -> Vec4 {
        let (degrees, travel) = (self.degrees * cycles, self.stride * cycles);
        let place = yaw(degrees) * vec3(step.x, 0.0, step.y);
        vec4(place.x + travel.x, place.z + travel.y, step.z + degrees, step.w)
    }
}
