//! Keeping a planted foot where it landed.

use super::limb::{Limb, Turn};
use super::sole::{FootFrames, Sole, SolePoint};
use super::{Moment, catch_up, settled};
use crate::retarget::turn::ramp;
use glam::{Vec2, Vec3Swizzles};
use std::mem::replace;

/// In leg lengths: a sole is held fully below the first height, and not at all above the second.
/// One that the pose keeps nearly still over the ground may be higher.
const CONTACT: [f32; 2] = [0.007, 0.014];
const STILL_CONTACT: [f32; 2] = [0.02, 0.04];
/// A foot's speed over the ground, as a share of the body's: it is still below the first, and not
/// above the second. Above the third it swings, however low, as in a shuffle.
const PACES: [f32; 3] = [0.4, 0.8, 1.6];
/// The most that a foot is held from where the pose has it: in leg lengths, and as the tangent of
/// half an angle of 48 degrees.
const MOST_SLIP: f32 = 0.3;
const MOST_TWIST: f32 = 0.45;
/// The time constant with which a free foot returns to the pose.
const RETURN_SECONDS: f32 = 0.07;
/// A foot that is held too far takes a step of this length and, in leg lengths, this height.
const STEP_SECONDS: f32 = 0.3;
const STEP_HEIGHT: f32 = 0.07;
/// A foot that the pose has lifted within this time takes no step, as its gait will soon free it.
const STANCE_SECONDS: f32 = 1.0;
/// A character that has stood for this long also steps to undo this share of the most.
const PATIENCE_SECONDS: f32 = 0.35;
const PATIENT_STRAIN: f32 = 0.2;

/// How far a foot is held from the pose.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lock {
    pub slip: Vec2,
    /// The tangent of half the angle about the vertical.
    pub twist: f32,
    /// From 0 for a free foot to 1 for a planted one.
    pub hold: f32,
    /// The level velocity that the pose gives the foot, in the world.
    pub velocity: Vec2,
    /// The seconds left of a step.
    step: f32,
    /// The seconds left before the foot may step, since the pose last lifted it.
    stance: f32,
    last_clearance: f32,
    /// The foot as the last pose had it, and how it was then turned.
    last: FootFrames,
    last_turn: Turn,
}

impl Lock {
    pub(super) fn is_stepping(&self) -> bool {
        self.step > 0.0
    }

    /// How high a step lifts the foot.
    pub(super) fn lift(&self, moment: &Moment<'_>) -> f32 {
        let left = self.step / STEP_SECONDS;
        4.0 * left * (1.0 - left) * STEP_HEIGHT * moment.leg
    }

    /// Decides whether the foot is planted on `pivot`, and undoes its turning if so.
    pub(super) fn hold_heading(
        &mut self,
        moment: &Moment<'_>,
        sole: &Sole,
        limb: &Limb,
        (pivot, clearance): (SolePoint, f32),
    ) {
        let stride = pivot.posed(&limb.frames) - pivot.posed(&self.last);
        let travel = moment.travel.xz();
        let pace = match moment.still_seconds > 0.0 {
            true => 0.0,
            false => 1.0 + stride.xz().dot(travel) / travel.length_squared().max(f32::MIN_POSITIVE),
        };
        let height = clearance.max(replace(&mut self.last_clearance, clearance)) / moment.leg;
        let contact = ramp(height, CONTACT[1], CONTACT[0])
            .max(ramp(height, STILL_CONTACT[1], STILL_CONTACT[0]) * ramp(pace, PACES[1], PACES[0]));
        let is_lifted = pace > PACES[2] || contact == 0.0;
        let is_free = is_lifted || self.is_stepping() || !moment.may_lock || !limb.is_upright();
        self.hold = if is_free { 0.0 } else { contact };
        self.stance =
            if is_lifted { STANCE_SECONDS } else { (self.stance - moment.seconds).max(0.0) };
        self.step = (self.step - moment.seconds).max(0.0);

        let release = (1.0 - self.hold) * ramp(self.step, STEP_SECONDS, 0.6 * STEP_SECONDS);
        if release > 0.0 {
            let kept = 1.0 - catch_up(RETURN_SECONDS, moment.seconds * release);
            (self.slip, self.twist) = ((self.slip * kept).map(settled), settled(self.twist * kept));
        }
        if self.hold > 0.0 {
            let part = pivot.carrier();
            let across = |it: &FootFrames| it[part].transform_vector3(sole.across[part]).xz();
            let (from, to) = (across(&self.last), across(&limb.frames));
            let lengths = (from.length_squared() * to.length_squared()).sqrt();
            let back = from.perp_dot(to) / (lengths + to.dot(from)).max(f32::MIN_POSITIVE);
            let back = (back * self.hold).clamp(-1.0, 1.0);
            let twist = (self.twist + back) / (1.0 - self.twist * back);
            self.twist = twist.clamp(-MOST_TWIST, MOST_TWIST);
        }
    }

    /// Undoes the travel of a planted `pivot`, on a foot that is given `turn`.
    pub(super) fn hold_place(
        &mut self,
        moment: &Moment<'_>,
        frames: &FootFrames,
        pivot: SolePoint,
        turn: Turn,
    ) {
        let before = self.last_turn.point(pivot.posed(&self.last));
        let moved = (turn.point(pivot.posed(frames)) - before).xz() + moment.travel.xz();
        if moment.seconds > 0.0 {
            self.velocity = moved / moment.seconds;
        }
        let most = (MOST_SLIP * moment.leg).min(moment.limit);
        self.slip = (self.slip - moved * self.hold).clamp_length_max(most);
        (self.last, self.last_turn) = (*frames, turn);
    }

    /// Begins a step if the foot is held too far from the pose.
    pub(super) fn step_if_strained(&mut self, moment: &Moment<'_>) {
        let strain =
            (self.slip.length() / (MOST_SLIP * moment.leg)).max(self.twist.abs() / MOST_TWIST);
        let is_strained = match moment.still_seconds > PATIENCE_SECONDS {
            true => strain > PATIENT_STRAIN,
            false => strain > 0.99 && self.stance == 0.0,
        };
        if self.hold > 0.0 && is_strained && moment.seconds > 0.0 {
            self.step = STEP_SECONDS;
        }
    }
}
