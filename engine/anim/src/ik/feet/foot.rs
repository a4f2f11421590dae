//! Where one foot should be.

use super::limb::{Limb, Turn};
use super::lock::Lock;
use super::sole::{FootFrames, Sole, SolePoint};
use super::support::{Plane, Print};
use super::{Moment, catch_up, settled};
use crate::ik::chain::{origin, swing};
use crate::retarget::turn::ramp;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

/// The time constants with which a foot takes a new slope and a new height.
const TILT_SECONDS: f32 = 0.04;
const HEIGHT_SECONDS: f32 = 0.035;
/// A swinging foot rises for what it will meet within this time, or else this many leg lengths.
const FORESIGHT_SECONDS: f32 = 0.1;
const FORESIGHT: f32 = 0.6;
/// In leg lengths: how far a print reaches past the sole. It stays put until the sole has moved
/// this share of that, so a planted foot does not waver between two stairs.
const MARGIN: f32 = 0.02;
const MARGIN_USED: f32 = 0.9;
/// In leg lengths, the heights of a swing over which a foot stops tilting, its print shrinks to its
/// shadow, and it comes to follow only a share of the ground's height.
const UNTILTING: [f32; 2] = [0.1, 0.5];
const SHRINKING: [f32; 2] = [0.05, 0.15];
const UNFOLLOWING: [f32; 2] = [0.1, 0.45];
const LEAST_FOLLOWING: f32 = 0.3;

/// What one foot remembers from frame to frame, in level space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Foot {
    pub lock: Lock,
    print: Print,
    support: Plane,
    /// The slope that the foot is easing to.
    slope: Vec2,
    /// The height of the ground under it, if any is within reach, less that of the origin's slope.
    pub footing: Option<f32>,
    /// How far the foot is above where the support would have it: it eases over edges.
    excess: f32,
    /// How far the ground raises the foot, before fading.
    rise: f32,
}

impl Foot {
    /// Turns, locks and raises the foot, and notes the result in `limb`.
    pub(super) fn plan(&mut self, limb: &mut Limb, sole: &Sole, moment: &Moment<'_>) {
        let (pivot, clearance) = sole.lowest(&limb.frames, moment.up);
        self.lock.hold_heading(moment, sole, limb, (pivot, clearance));
        let clearance = clearance.max(0.0) + self.lock.lift(moment);

        let slope = self.support.slope.lerp(self.slope, catch_up(TILT_SECONDS, moment.seconds));
        let slope = slope.map(settled);
        let turn = self.turn_to(slope, clearance, moment);
        let turn = Turn::about(limb.ankle().reject_from_normalized(moment.up), turn);
        self.lock.hold_place(moment, &limb.frames, pivot, turn);
        let frames = turn.then_move(self.lock.slip).frames(&limb.frames);

        self.move_print(sole, &frames, (pivot, clearance), moment);
        self.find_support(slope, clearance, moment);
        let touching = self.support.height - sole.extent(&frames, self.support.up())[0];
        if !moment.is_airborne {
            let high = ramp(clearance / moment.leg, UNFOLLOWING[0], UNFOLLOWING[1]);
            let following = 1.0 - high * (1.0 - LEAST_FOLLOWING);
            self.rise = (touching + clearance + self.excess) * following;
        }
        let floor = if self.footing.is_some() { touching } else { f32::MIN };
        let (offset, rise) = (origin(frames[0]) - limb.ankle(), self.rise * moment.presence);
        limb.offset = (offset + Vec3::Y * rise.max(floor)).clamp_length_max(moment.limit);
        limb.least_rise = offset.y + floor;
        (limb.turn, limb.clearance) = (turn.rotation, clearance);
    }

    pub(super) fn is_finite(&self) -> bool {
        self.excess.is_finite() && self.rise.is_finite()
    }

    /// The lock's twist, and then the tilt to the slope.
    fn turn_to(&self, slope: Vec2, clearance: f32, moment: &Moment<'_>) -> Quat {
        let low = ramp(clearance / moment.leg, UNTILTING[1], UNTILTING[0]);
        let normal = Plane { height: 0.0, slope }.up().normalize();
        let up = moment.up.lerp(normal, moment.tilt * moment.presence * low);
        let twist = Quat::from_xyzw(0.0, self.lock.twist, 0.0, 1.0);
        (swing(moment.up.into(), up.into()) * twist).normalize()
    }

    /// Near the floor a print is as long as the flat foot, so that rolling does not change it.
    fn move_print(
        &mut self,
        sole: &Sole,
        frames: &FootFrames,
        (pivot, clearance): (SolePoint, f32),
        moment: &Moment<'_>,
    ) {
        let across = frames[0].transform_vector3(sole.across[0]).with_y(0.0).normalize_or(Vec3::X);
        let along = across.cross(Vec3::Y);
        let ([right, left], [mut back, mut front]) =
            (sole.extent(frames, across), sole.extent(frames, along));
        let missing = (frames[0].transform_vector3(sole.length).length() - (front - back)).max(0.0)
            * ramp(clearance / moment.leg, SHRINKING[1], SHRINKING[0]);
        match 2.0 * pivot.posed(frames).dot(along.into()) > back + front {
            true => back -= missing,
            false => front += missing,
        }
        let margin = MARGIN * moment.leg;
        let (right, left) = (across.xz() * (right - margin), across.xz() * (left + margin));
        let (back, front) = (along.xz() * (back - margin), along.xz() * (front + margin));
        let corners = [right + back, left + back, left + front, right + front];
        self.print.0.iter_mut().for_each(|corner| *corner -= moment.travel.xz());
        let slack = (MARGIN_USED * margin).powi(2);
        if !self.print.0.iter().zip(corners).all(|(kept, new)| kept.distance_squared(new) < slack) {
            self.print = Print(corners);
        }
    }

    fn find_support(&mut self, slope: Vec2, clearance: f32, moment: &Moment<'_>) {
        let mut planes = [None; 4];
        for (plane, corner) in planes.iter_mut().zip(self.print.0) {
            *plane = moment.probe(corner, clearance);
        }
        let (found, centre) = (self.print.support(&planes, slope), self.print.centre());
        let support = found.unwrap_or(Plane { height: (moment.slope - slope).dot(centre), slope });
        let jump =
            support.at(centre) - (self.support.at(centre + moment.travel.xz()) - moment.travel.y);
        self.slope = self.print.slope(&planes).unwrap_or(moment.slope);
        (self.support, self.footing) =
            (support, found.map(|it| it.at(centre) - moment.slope.dot(centre)));

        let (excess, wanted) = (self.excess - jump, self.obstacle(clearance, moment));
        let eased = excess + (wanted - excess) * catch_up(HEIGHT_SECONDS, moment.seconds);
        self.excess = if moment.is_airborne { 0.0 } else { settled(eased.max(-clearance)) };
    }

    /// How much higher the foot must swing to clear what lies ahead of it.
    fn obstacle(&self, clearance: f32, moment: &Moment<'_>) -> f32 {
        let ahead = (self.lock.velocity * FORESIGHT_SECONDS * (1.0 - self.lock.hold))
            .clamp_length_max(FORESIGHT * moment.leg);
        let Some(direction) = ahead.try_normalize() else { return 0.0 };
        let centre = self.print.centre();
        let front = self.print.0.iter().map(|it| (*it - centre).dot(direction)).fold(0.0, f32::max);
        let place = centre + direction * front + ahead;
        let rise = moment.probe(place, clearance).map(|it| it.at(place) - self.support.at(place));
        rise.map_or(0.0, |rise| (rise - clearance).max(0.0))
    }
}
