//! Keeps a foot where it was set down while its owner turns, sidesteps or changes speed.
//!
//! The gait's clips walk straight ahead at one speed. Each step notes how the body's real move differs from
//! that, and a foot that is on the ground undoes the difference. In the air it makes up for it.

use crate::body::Print;
use crate::state::Swept;
use crate::stepping::turn;
use bunraku::{STEP, prelude::*};

/// The farthest that a foot is held from its clip: in radians, and in the model's metres.
const MOST_TWIST: f32 = 0.9;
const MOST_SLIP: f32 = 0.5;
/// The most radians by which a foot lands turned into a bend.
const MOST_LEAD: f32 = 0.7;
/// The shares of a stride, from the heel's landing, for which a foot is down in a walk and a run.
pub(crate) const STANCES: [f32; 2] = [0.6, 0.285];
/// The same, for when the body passes over the foot.
pub(crate) const PASSINGS: [f32; 2] = [0.222, 0.1];
/// How fast the feet of one who has stopped return to the posture, in units a second.
const RETURN_SPEED: f32 = 2.5;

/// A turn about the model's upright by Y, and then a move by X and Z.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Foothold(pub Vec3);

impl Foothold {
    pub(crate) fn held(self, print: Print) -> Print {
        Print { ankle: self.moved(print.ankle), heading: print.heading + self.0.y }
    }

    fn moved(self, point: Vec3) -> Vec3 {
        turn(Vec3::Y, self.0.y) * point + self.0.with_y(0.0)
    }
}

/// What the body did in one step, in the model's space at its end.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub moved: Vec3,
    /// In radians: done, and still to do.
    pub turned: f32,
    pub turn_left: f32,
}

/// The gait at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    /// Of the left foot, in strides.
    pub phase: f32,
    pub running: f32,
    /// In the model's metres.
    pub length: f32,
}

impl Stride {
    fn mixed(self, [walk, run]: [f32; 2]) -> f32 {
        walk + (run - walk) * self.running
    }

    /// How far ahead of the body the clips have a foot that is down at this phase.
    fn foot_ahead(self, phase: f32) -> f32 {
        self.length * (self.mixed(PASSINGS) - phase)
    }
}

/// `gait` is that before the step and after it, unless the person keeps a posture.
pub(crate) fn advance(feet: &mut [Swept<Vec3>; 2], gait: Option<[Stride; 2]>, body: Progress) {
    for (foot, lag) in feet.iter_mut().zip([0.0, 0.5]) {
        let next = match gait.map(|[a, b]| (a, b, (a.phase + lag).fract(), b.phase - a.phase)) {
            None => foot.1.move_towards(Vec3::ZERO, RETURN_SPEED * STEP),
            Some((_, now, phase, step)) if phase > now.mixed(STANCES) => {
                let landing = Vec3::Y * body.turn_left.clamp(-MOST_LEAD, MOST_LEAD);
                foot.1.lerp(landing, (1.5 * step / (1.0 - phase)).min(1.0))
            }
            Some((last, now, phase, step)) => {
                let covered = last.foot_ahead(phase) - now.foot_ahead(phase + step);
                let before = Foothold(foot.1).moved(Vec3::Z * covered);
                let slip = turn(Vec3::Y, -body.turned) * before - body.moved;
                let twist = (foot.1.y - body.turned).clamp(-MOST_TWIST, MOST_TWIST);
                slip.with_y(0.0).clamp_length_max(MOST_SLIP).with_y(twist)
            }
        };
        foot.step_to(if next.length() < 1e-5 { Vec3::ZERO } else { next });
    }
}

/// The share of its top speed at which the body may turn toward `way`: it waits for a twisted foot.
pub(crate) fn freedom(feet: &[Swept<Vec3>; 2], way: f32) -> f32 {
    let strain = feet.iter().map(|foot| -foot.1.y * way.signum()).fold(0.0, f32::max);
    ((MOST_TWIST - strain) / 0.35).clamp(0.0, 1.0)
}
