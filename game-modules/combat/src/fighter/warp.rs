//! Carries an attacker to where its clip was authored: it turns, and then it steps.

use crate::Attack;
use crate::heading::{ahead, ease, share, short_way, yaw_of};
use bunraku::prelude::*;
use bunraku_characters::Controller;

/// Seconds that rounding may leave a clip short of a time that it has reached.
const SLACK: f32 = 1e-4;
/// The seconds in which the speed of the run before is spent.
const COAST: f32 = 0.2;
/// An attacker that something has held this many metres from its spot misses.
const MISS: f32 = 0.5;
/// A target that gets this many metres from where it was locked has dodged.
const DODGE: f32 = 2.0;

/// An attack under way. Places are at height 0.
#[derive(Clone, Debug)]
pub(super) struct Warp {
    pub(super) attack: Attack,
    pub(super) target: Option<Entity>,
    /// The seconds of the clip that have played.
    pub(super) time: f32,
    /// The seconds of it that the last step played.
    pace: f32,
    start: Vec3,
    start_yaw: f32,
    velocity: Vec3,
    yaw: f32,
    first_spot: Vec3,
    spot: Vec3,
}

impl Warp {
    pub(super) fn new(attack: Attack, body: &Controller, target: Option<(Entity, Vec3)>) -> Self {
        let (start, start_yaw) = (body.position().with_y(0.0), body.yaw());
        let way = target.and_then(|(_, place)| (place.with_y(0.0) - start).try_normalize());
        let yaw = way.map_or(start_yaw, yaw_of);
        let spot = match target {
            Some((_, place)) => place.with_y(0.0) - ahead(yaw) * attack.standoff,
            None => start + ahead(yaw) * attack.lunge,
        };
        let (target, velocity) = (target.map(|it| it.0), body.velocity().with_y(0.0));
        Self {
            attack,
            target,
            time: 0.0,
            pace: 0.0,
            start,
            start_yaw,
            velocity,
            yaw,
            first_spot: spot,
            spot,
        }
    }

    pub(super) fn play_to(&mut self, time: f32) {
        (self.pace, self.time) = (time - self.time, time);
    }

    /// Keeps the spot before a target that moves, and lets go of one that is gone.
    pub(super) fn follow(&mut self, target: Option<Vec3>) {
        let spot = target.map(|it| it.with_y(0.0) - self.direction() * self.attack.standoff);
        match spot.filter(|it| it.distance(self.first_spot) <= DODGE) {
            Some(spot) => self.spot = spot,
            None => self.target = None,
        }
    }

    pub(super) fn direction(&self) -> Vec3 {
        ahead(self.yaw)
    }

    pub(super) fn has_reached(&self, time: f32) -> bool {
        self.time + SLACK >= time
    }

    /// Gives up the target once the hit is due, and says whether the attacker got near enough.
    pub(super) fn take_victim(&mut self, position: Vec3) -> Option<Entity> {
        let is_due = self.has_reached(self.attack.hit_at);
        // One who could not step back to the spot is too near, and not out of reach.
        let off = position.with_y(0.0) - self.spot;
        let nearer = off.dot(self.direction()).min(self.attack.standoff).max(0.0);
        self.target.take_if(|_| is_due).filter(|_| off.distance(self.direction() * nearer) < MISS)
    }

    /// Where the attacker should be now, and its yaw.
    pub(super) fn place(&self) -> (Vec3, f32) {
        let Attack { turned_at, step_at, arrived_at, hit_at, recovered_at, follow_through, .. } =
            self.attack;
        // A frame may show any instant of the step that hits, so all of that is spent on the spot.
        let [turned_at, arrived_at] = [turned_at, arrived_at].map(|it| it.min(hit_at - self.pace));
        // The hit is made from the spot itself, however far past it the step has played.
        let time = if self.target.is_some() { self.time.min(hit_at) } else { self.time };
        let yaw =
            self.start_yaw + short_way(self.yaw - self.start_yaw) * ease(0.0, turned_at, time);

        let spent = 1.0 - share(0.0, COAST.min(arrived_at), time);
        let coasting = self.velocity * (time * spent * spent);
        // One that slides on passes the spot at the speed with which its slide begins.
        let slide_time = 0.75 * (recovered_at - hit_at);
        let passing = if slide_time > 0.0 { 2.0 * follow_through / slide_time } else { 0.0 };
        let distance = (self.spot - self.start).dot(self.direction()).max(1e-3);
        let slope = (passing * (arrived_at - step_at) / distance).min(3.0);
        let step = share(step_at, arrived_at, time);
        let stepped = ease(step_at, arrived_at, time) - slope * step * step * (1.0 - step);
        let left = 1.0 - share(hit_at, hit_at + slide_time, time);
        let slid = if time > hit_at { follow_through * (1.0 - left * left) } else { 0.0 };
        (self.start.lerp(self.spot, stepped) + coasting + self.direction() * slid, yaw)
    }
}
