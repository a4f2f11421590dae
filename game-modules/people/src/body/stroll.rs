//! A walk that is slower than its clip: the steps are shorter, but the feet keep to their tracks.

use super::{Fitted, Leg, Print};
use crate::Posture;
use crate::footholds::{PASSINGS, STANCES};
use bunraku::{anim::Pose, prelude::*};
use std::f32::consts::PI;

/// The metres by which the figure's foot still clears the ground in the shortest step.
const LIFT: f32 = 0.05;
/// Under this share of the clip's speed, that fades away.
const CREEPING: f32 = 0.1;

impl Fitted {
    /// Mixes the walk in `pose`, which is at `phase`, with a share of `standing`. That alone would
    /// drag a planted foot toward the wider stance whenever the speed changes.
    pub(crate) fn stroll(&self, phase: f32, standing: f32, pose: &mut Pose, scratch: &mut Pose) {
        let skeleton = self.model.skeleton();
        let prints = |pose: &Pose| self.legs.each_ref().map(|leg| leg.print(skeleton, pose));
        let walk = self.motion(&Posture::Walk);
        walk.sample(PASSINGS[0] * walk.seconds, scratch);
        let passing = self.legs[0].print(skeleton, scratch).ankle.z;
        self.motion(&Posture::Stand).sample(0.0, scratch);
        let (walking, still) = (prints(pose), prints(scratch));
        pose.blend(scratch, standing);

        let lift = LIFT * self.scale * standing * ((1.0 - standing) / CREEPING).min(1.0);
        Leg::move_both(&self.legs, skeleton, pose, |side, _| {
            let swing = ((phase + 0.5 * side as f32).fract() - STANCES[0]) / (1.0 - STANCES[0]);
            let Print { ankle, heading } = walking[side];
            let under = Vec3::new(ankle.x, still[side].ankle.y, passing);
            let rise = Vec3::Y * lift * libm::sinf(PI * swing.max(0.0));
            Print { ankle: ankle.lerp(under, standing) + rise, heading }
        });
    }
}
