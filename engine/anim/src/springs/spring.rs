//! How a sprung bone moves.

use std::f32::consts::PI;

/// The stiffest spring that a step of 1/60 s follows.
const HIGHEST_FREQUENCY: f32 = 8.0;

/// How a sprung bone moves. Start from one of the constants.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spring {
    /// Swings a second about the pose, without gravity: up to 8. At 0 it dangles.
    pub frequency: f32,
    /// From 0, which rings on, to 1, which never overshoots; up to 10.
    pub damping: f32,
    /// The share of its speed through the air that it loses in a second, up to 100.
    pub drag: f32,
    /// Its downward acceleration, up to 100. The rest pose counts as having sagged already.
    pub gravity: f32,
    /// The most radians by which it leaves the pose.
    pub limit: f32,
    /// The metres that its tip keeps from the ground and from guards, up to 10.
    pub radius: f32,
}

impl Spring {
    /// Soft, and lifted by the air.
    pub const CAPE: Self =
        Self { frequency: 0.7, damping: 0.4, drag: 4.0, gravity: 9.81, limit: 1.3, radius: 0.02 };
    /// Lively, for locks and tails.
    pub const HAIR: Self =
        Self { frequency: 2.0, damping: 0.35, drag: 1.5, gravity: 9.81, limit: 0.8, radius: 0.02 };
    /// Heavy, on a short strap.
    pub const SCABBARD: Self =
        Self { frequency: 1.6, damping: 0.25, drag: 0.2, gravity: 9.81, limit: 0.4, radius: 0.03 };

    /// The name and the largest value of the first field that is out of its range.
    pub(super) fn fault(&self) -> Option<(&'static str, f32)> {
        let fields = [
            ("frequency", self.frequency, HIGHEST_FREQUENCY),
            ("damping", self.damping, 10.0),
            ("drag", self.drag, 100.0),
            ("gravity", self.gravity, 100.0),
            ("limit", self.limit, PI),
            ("radius", self.radius, 10.0),
        ];
        let wrong = fields.into_iter().find(|(_, value, most)| !(0.0..=*most).contains(value));
        wrong.map(|(name, _, most)| (name, most))
    }
}
