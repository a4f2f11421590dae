//! The height of the body over its feet.

use super::foot::Foot;
use super::limb::Limb;
use super::{Moment, catch_up, settled};
use glam::{Vec2, Vec3Swizzles};

/// The body sinks quickly and rises slowly, so that it stays low from step to step on a slope.
const SINK_SECONDS: f32 = 0.04;
const RISE_SECONDS: f32 = 0.2;
/// The time constants with which the body follows an origin that jumps up or down a stair, and with
/// which it takes on the mean rate of those jumps, so that it does not trail up a whole flight.
const FOLLOW_SECONDS: f32 = 0.09;
const CLIMB_SECONDS: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pelvis {
    /// What the legs ask for.
    crouch: f32,
    /// What is left of the origin's jumps.
    lag: f32,
    /// The mean rate of the origin's jumps, in metres a second.
    climb: f32,
    last_slope: Vec2,
}

impl Pelvis {
    /// How far to raise the pelvis. In the air it keeps what it had, which fades.
    pub(super) fn plan(&mut self, feet: &[Foot], limbs: &[Limb], moment: &Moment<'_>) -> f32 {
        if !moment.is_airborne {
            self.follow_origin(moment);
            let lowest = feet.iter().map(|it| it.footing.unwrap_or(0.0)).fold(f32::MAX, f32::min);
            let headroom = limbs.iter().map(|it| it.headroom(moment)).fold(f32::MAX, f32::min);
            let legroom = limbs.iter().map(Limb::legroom).fold(f32::MIN, f32::max);
            let wanted = lowest.max(0.0).min(headroom.max(legroom) - self.lag).max(-moment.limit);
            let seconds = if wanted < self.crouch { SINK_SECONDS } else { RISE_SECONDS };
            let change = (wanted - self.crouch) * catch_up(seconds, moment.seconds);
            self.crouch = settled(self.crouch + change);
        }
        self.last_slope = moment.slope;
        ((self.crouch + self.lag) * moment.presence).clamp(-moment.limit, moment.limit)
    }

    fn follow_origin(&mut self, moment: &Moment<'_>) {
        if !moment.seconds.is_finite() {
            return;
        }
        let (before, now) =
            (self.last_slope.dot(moment.travel.xz()), moment.slope.dot(moment.travel.xz()));
        let along_slope = moment.travel.y.max(before.min(now)).min(before.max(now));
        let jump = (moment.travel.y - along_slope) * moment.presence;
        let surprise = jump - self.climb * moment.seconds;
        let lag = (self.lag - surprise) * (1.0 - catch_up(FOLLOW_SECONDS, moment.seconds));
        self.lag = settled(lag.clamp(-moment.limit, moment.limit));
        self.climb = match moment.still_seconds > 0.0 {
            true => 0.0,
            false => settled(self.climb + surprise / (CLIMB_SECONDS + moment.seconds)),
        };
    }
}
