//! How a foot stands when it is flat on the ground.

use super::rig::Rig;
use super::stance::Stance;
use super::take::{Frame, Leg};
use super::turn::arc;
use crate::humanoid::{Bone, Side};
use glam::{Quat, Vec3};

/// The share of a clip's frames that may dip below the floor, as noise does.
const DIPS: f32 = 0.05;
/// In leg lengths: an ankle this near its lowest has the heel down.
const HEEL_DOWN: f32 = 0.02;
/// In leg lengths: an ankle that never comes this near the other's lowest never lands.
const NEVER_LANDS: f32 = 0.08;
/// The cosine of 40 degrees. A foot that tilts more at its lowest is not standing.
const STEEPEST: f32 = 0.77;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sole {
    /// The ankle's height.
    pub level: f32,
    /// From the ankle to the ball of the foot, if the rig has toes.
    pub ball: Option<Vec3>,
    /// What levels the stance's foot and toes, before their motions apply.
    pub foot: Quat,
    pub toes: Quat,
}

impl Sole {
    /// As the rest pose has them.
    pub(super) fn at_rest(rig: &Rig<'_>, stance: &Stance) -> [Self; 2] {
        let level = rig.at(Bone::Foot(Side::Left)).y.min(rig.at(Bone::Foot(Side::Right)).y);
        Side::BOTH.map(|side| {
            let ankle = rig.joint(Bone::Foot(side));
            let ball = rig.find(Bone::Toes(side)).map(|toes| toes - rig.place(ankle));
            let ball = ball.map(|ball| stance.turns[ankle] * ball);
            Self { level, ball, foot: Quat::IDENTITY, toes: Quat::IDENTITY }
        })
    }

    /// As a clip has them when its ankles are lowest. This serves where the rest pose does not
    /// stand, as in motion capture, whose hips rest at the origin.
    pub(super) fn in_clip(at_rest: [Self; 2], frames: &[Frame], leg_length: f32) -> [Self; 2] {
        let legs = |side: usize| frames.iter().map(move |frame| frame.legs[side]);
        let lowest = [0, 1].map(|side| quantile(legs(side).map(|leg| leg.ankle.y), DIPS));
        let floor = lowest[0].min(lowest[1]);
        [0, 1].map(|side| {
            let is_down = |leg: &Leg| leg.ankle.y <= lowest[side] + HEEL_DOWN * leg_length;
            let down: Vec<Leg> = legs(side).filter(is_down).collect();
            if down.is_empty() || lowest[side] > floor + NEVER_LANDS * leg_length {
                return Self { level: floor, ..at_rest[side] };
            }
            let foot = levelling(down.iter().map(|leg| leg.foot));
            Self {
                level: quantile(down.iter().map(|leg| leg.ankle.y), 0.5),
                ball: at_rest[side].ball.map(|ball| foot.conjugate() * ball),
                foot,
                toes: levelling(down.iter().map(|leg| leg.toes)),
            }
        })
    }
}

/// The tilt after which the median of these motions leaves up as up.
fn levelling(motions: impl Iterator<Item = Quat> + Clone) -> Quat {
    let ups = motions.map(|motion| motion.conjugate() * Vec3::Y);
    let up = Vec3::from([0, 1, 2].map(|axis| quantile(ups.clone().map(|up| up[axis]), 0.5)));
    if up.normalize_or_zero().y > STEEPEST { arc(Vec3::Y, up) } else { Quat::IDENTITY }
}

/// Of one value or more.
fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let index = ((values.len() - 1) as f32 * share) as usize;
    *values.select_nth_unstable_by(index, f32::total_cmp).1
}
