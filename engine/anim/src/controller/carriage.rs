//! Motion that is not a controller's own: that of what it stands on, or of what pushes it.

use super::collide::Mover;
use super::{Controller, Footing, short_way, usable};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::mem::take;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Carriage {
    /// The travel and the turn for the next step, and those of the last.
    asked: (Vec3, f32),
    granted: (Vec3, f32),
    /// The velocity of the ground that it stands on, or last stood on.
    pub drift: Vec3,
    pub is_crushed: bool,
}

impl Controller {
    /// Adds to the next step the travel and the turn about +Y of a platform that it stands on, or
    /// the push of one that it is in the way of. Only solids that stand still stop this. It keeps
    /// the platform's velocity through a jump.
    pub fn carry(&mut self, travel: Vec3, turn: f32) {
        if let (Some(travel), true) = (usable(travel), turn.is_finite()) {
            self.carriage.asked.0 += travel;
            self.carriage.asked.1 += turn;
        }
    }

    /// The part of the last step's travel and turn that came from [`Self::carry`].
    pub fn carried(&self) -> (Vec3, f32) {
        self.carriage.granted
    }

    /// Whether a platform has squeezed it against something that did not give way.
    pub fn is_crushed(&self) -> bool {
        self.carriage.is_crushed
    }

    /// Goes with its carrier, and gives the travel that it still has from one that it has left.
    pub(super) fn ride(&mut self, mover: &mut Mover<'_>, seconds: f32) -> Vec3 {
        let (carriage, start) = (&mut self.carriage, mover.position);
        let (travel, turn) = take(&mut carriage.asked);
        if travel != Vec3::ZERO {
            mover.shift(travel);
        }
        self.yaw = short_way(self.yaw + turn);
        carriage.granted = (mover.position - start, turn);
        carriage.is_crushed = mover.is_crushed();
        carriage.drift = match self.footing {
            Footing::Ground => carriage.granted.0 / seconds,
            Footing::Air => carriage.drift.with_y(0.0),
            Footing::Water | Footing::Flight => Vec3::ZERO,
        };
        let drift = if self.footing == Footing::Air { carriage.drift } else { Vec3::ZERO };
        carriage.granted.0 += drift * seconds;
        drift * seconds
    }
}
