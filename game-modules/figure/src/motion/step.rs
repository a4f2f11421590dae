//! The path of a foot through one stride on the spot: it rolls from heel to toe on ground that
//! slides back, then swings forward.

use bunraku::math::{Vec4, vec3};

use super::key_pose::Leg;
use crate::curve::{Curve, ease};
use crate::rig::{ANKLE_HEIGHT, BALL, HEEL};
use crate::rotation::{pitch, yaw};

/// A stride's phase runs from 0, as the heel lands, to 1.
pub(super) struct Stance {
    /// The ground covered in one stride, in metres.
    pub(super) stride: f32,
    /// X and Z of the ankle at phase 0, if the foot were flat.
    pub(super) landing: [f32; 2],
    pub(super) turnout: f32,
    /// The foot's pitch in degrees at landing and at lift-off.
    pub(super) pitches: [f32; 2],
    /// The phases at which the sole is flat, the heel rises and the toes leave.
    pub(super) phases: [f32; 3],
}

impl Stance {
    fn at(&self, phase: f32) -> Leg {
        let [flat, rise, leave] = self.phases;
        let settling = (1.0 - phase / flat).max(0.0);
        let rising = ((phase - rise) / (leave - rise)).max(0.0);
        let pitch = self.pitches[0] * settling * settling
            + self.pitches[1] * rising * rising * (0.7 + 0.3 * rising);
        planted(self.landing[0], self.landing[1] - self.stride * phase, self.turnout, pitch)
    }
}

/// A foot whose ankle would be at `x` and `z` if it were flat, rocked onto its heel or its ball.
pub(super) fn planted(x: f32, z: f32, turnout: f32, degrees: f32) -> Leg {
    let pivot = if degrees < 0.0 { HEEL } else { BALL };
    let ankle = vec3(x, ANKLE_HEIGHT, z) + yaw(turnout) * (pivot - pitch(degrees) * pivot);
    Leg { ankle, turnout, pitch: degrees, toes: degrees.max(0.0) }
}

pub(super) struct Step {
    stance: Stance,
    /// The ankle and the pitch.
    swing: Curve<Vec4>,
}

impl Step {
    /// The swing passes through `keys`, each a phase and `[x, y, z, pitch]`, and meets the stance
    /// at both ends with no jump in velocity.
    pub(super) fn new(stance: Stance, keys: &[(f32, [f32; 4])]) -> Self {
        const INSTANT: f32 = 1e-3;
        let state = |phase| {
            let leg = stance.at(phase);
            leg.ankle.extend(leg.pitch)
        };
        let slope = |phase| (state(phase + INSTANT) - state(phase)) / INSTANT;
        let leave = stance.phases[2];
        let mut path = vec![(leave, state(leave))];
        path.extend(keys.iter().map(|&(phase, key)| (phase, Vec4::from(key))));
        path.push((1.0, state(0.0)));
        // The slap of the sole begins at the impact, so the pitch arrives at rest.
        let swing = Curve::new(&path).with_end_slopes(slope(leave), slope(0.0).with_w(0.0));
        Self { stance, swing }
    }

    pub(super) fn at(&self, phase: f32) -> Leg {
        let leave = self.stance.phases[2];
        if phase <= leave {
            return self.stance.at(phase);
        }
        let state = self.swing.at(phase);
        let toes = state.w.max(0.0) * ease(leave + 0.13, leave, phase);
        Leg { ankle: state.truncate(), turnout: self.stance.turnout, pitch: state.w, toes }
    }
}

/// The phases of the left and the right side.
pub(super) fn both_sides(phase: f32) -> [f32; 2] {
    [phase, (phase + 0.5).fract()]
}
