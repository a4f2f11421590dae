//! From what a controller is asked to the motion that it tries.

use super::collide::Mover;
use super::{Controller, Footing, Tuning, short_way};
use crate::ground::{Flat, Ground};
use crate::obstacles::{Capsule, Mobility, NoObstacles, Obstacles};
use glam::Vec3;
use std::mem::take;

/// The longest step, in seconds.
const LONGEST_STEP: f32 = 1.0;
/// Metres a second under which steering gives no direction to face.
const AIMLESS: f32 = 0.01;
/// The time constant, in seconds, with which a turn eases into its end.
const TURN_EASING: f32 = 0.06;
/// The metres between where it starts to swim and where it stops, and within which it is afloat.
const WATERLINE: f32 = 0.05;
/// Metres a second: the fastest that it floats up, which it does from half a metre down.
const BUOYANCY: f32 = 1.0;
/// The time constant, in seconds, with which water stops a dive.
const SPLASH: f32 = 0.12;

impl Controller {
    /// Moves it on by up to a second. No time, or NaN, changes nothing.
    pub fn step(&mut self, seconds: f32, ground: &dyn Ground, obstacles: &dyn Obstacles) {
        (self.jump.has_begun, self.landing) = (false, None);
        if seconds.is_nan() || seconds <= 0.0 {
            return;
        }
        self.teleports = [self.teleports[1], false];
        let (seconds, tuning) = (seconds.min(LONGEST_STEP), self.tuning.in_range());
        let mut mover = Mover::new(&tuning, self.position, ground, obstacles);
        let is_borne = matches!(self.footing, Footing::Water | Footing::Flight);
        self.is_crouched =
            self.wants_to_crouch && !is_borne || self.is_crouched && !mover.has_room();
        if self.is_crouched {
            mover.crouch(tuning.crouch_height);
        }
        mover.leave_obstacles(if self.is_placed { Mobility::Moving } else { Mobility::Fixed });
        let drift = self.ride(&mut mover, seconds);
        if take(&mut self.is_placed) {
            self.footing = if mover.settle() { Footing::Ground } else { Footing::Air };
            mover.stepped = 0.0;
        }
        self.position = mover.position;
        self.choose_footing(&tuning);
        self.work_jump(&tuning, seconds);

        let root_motion = take(&mut self.root_motion);
        let asked = take(&mut self.displacement) + root_motion.travel_facing(self.yaw);
        self.yaw = short_way(self.yaw + root_motion.turn());
        self.turn(&tuning, seconds);
        let travel = self.accelerate(&tuning, seconds) + asked + drift;
        self.travel(&mut mover, travel, &tuning);
        if mover.has_met_wall && !self.is_grounded() {
            self.carriage.drift = Vec3::ZERO;
        }

        let ahead = if self.is_grounded() { self.velocity } else { Vec3::ZERO };
        let coming = mover.step_ahead(ahead * tuning.step_smoothing);
        let lag = (self.smoothing - mover.stepped - coming) * left(seconds, tuning.step_smoothing);
        let lag = if lag.abs() < 1e-5 { 0.0 } else { lag };
        self.smoothing = (coming + lag).clamp(-tuning.step_height, tuning.step_height);
    }

    /// What it keeps out of obstacles. That begins a step's height above its feet.
    pub fn capsule(&self) -> Capsule {
        let tuning = self.tuning.in_range();
        let mut mover = Mover::new(&tuning, self.position, &Flat(0.0), &NoObstacles);
        if self.is_crouched {
            mover.crouch(tuning.crouch_height);
        }
        mover.capsule(self.position)
    }

    /// The height at which its feet float.
    fn waterline(&self, tuning: &Tuning) -> f32 {
        self.water.map_or(f32::NEG_INFINITY, |level| level - tuning.swim_depth)
    }

    fn choose_footing(&mut self, tuning: &Tuning) {
        let depth = self.waterline(tuning) - self.position.y;
        let is_leaping = self.footing == Footing::Air && self.velocity.y > 0.0;
        self.footing = match self.footing {
            _ if self.is_flying => Footing::Flight,
            Footing::Water if depth > -WATERLINE => Footing::Water,
            _ if depth > 0.0 && !is_leaping => Footing::Water,
            Footing::Water | Footing::Flight => Footing::Air,
            footing => footing,
        };
    }

    fn work_jump(&mut self, tuning: &Tuning, seconds: f32) {
        let is_afloat = self.waterline(tuning) - self.position.y < 2.0 * WATERLINE;
        let jump = &mut self.jump;
        match self.footing {
            Footing::Ground => jump.unsupported = Some(0.0),
            Footing::Water => jump.unsupported = is_afloat.then_some(0.0),
            Footing::Flight => jump.unsupported = None,
            Footing::Air => {}
        }
        if jump.pressed.is_some() && jump.unsupported.is_some() && tuning.jump_height > 0.0 {
            (jump.pressed, jump.unsupported) = (None, None);
            (jump.has_begun, jump.can_be_cut) = (true, true);
            let speed = tuning.jump_speed() + self.carriage.drift.y.max(0.0);
            (self.velocity.y, self.footing) = (speed, Footing::Air);
        }
        jump.can_be_cut &= self.velocity.y > 0.0 && self.footing == Footing::Air;
        if !jump.is_held && take(&mut jump.can_be_cut) {
            self.velocity.y *= tuning.jump_release;
        }
        let age = |timer: Option<f32>, limit| Some(timer? + seconds).filter(|age| *age <= limit);
        jump.pressed = age(jump.pressed, tuning.jump_buffer);
        jump.unsupported = age(jump.unsupported, tuning.coyote_time);
    }

    fn turn(&mut self, tuning: &Tuning, seconds: f32) {
        let way = self.wanted_velocity.with_y(0.0);
        let travel_yaw = || (way.length() > AIMLESS).then(|| libm::atan2f(way.x, way.z));
        let Some(wanted) = self.wanted_yaw.or_else(travel_yaw) else { return };
        let (gap, most) = (short_way(wanted - self.yaw), tuning.turn_speed * seconds);
        let eased = if gap.abs() < 1e-3 { gap } else { gap * (1.0 - left(seconds, TURN_EASING)) };
        self.yaw = short_way(self.yaw + eased.clamp(-most, most));
    }

    /// Changes the velocity, and gives the travel of this step.
    fn accelerate(&mut self, tuning: &Tuning, seconds: f32) -> Vec3 {
        self.stagger = (self.stagger - seconds / tuning.landing_recovery).max(0.0);
        let wanted = self.wanted_velocity * (1.0 - self.stagger);
        let driven = |velocity: &mut Vec3, wanted: Vec3| {
            let brakes = (wanted - *velocity).dot(*velocity) < 0.0;
            let rate = if brakes { tuning.braking } else { tuning.acceleration };
            approach(velocity, wanted, rate, seconds)
        };
        match self.footing {
            Footing::Ground => {
                self.velocity.y = 0.0;
                driven(&mut self.velocity, wanted.with_y(0.0))
            }
            Footing::Flight => driven(&mut self.velocity, wanted),
            Footing::Air => {
                let wanted = wanted.with_y(self.velocity.y);
                let is_steered = wanted.with_y(0.0).length() > AIMLESS;
                let rate = if is_steered { tuning.air_acceleration } else { 0.0 };
                let travel = approach(&mut self.velocity, wanted, rate, seconds);
                travel.with_y(tuning.fall(&mut self.velocity.y, seconds))
            }
            Footing::Water => {
                let depth = (self.waterline(tuning) - self.position.y).max(0.0);
                let floating = BUOYANCY * (2.0 * depth).min(1.0);
                let rise = if wanted.y.abs() > AIMLESS { wanted.y } else { floating };
                self.velocity.y = rise + (self.velocity.y - rise) * left(seconds, SPLASH);
                self.velocity.y = self.velocity.y.min(depth / seconds);
                let wanted = wanted.with_y(self.velocity.y);
                approach(&mut self.velocity, wanted, tuning.swim_acceleration, seconds)
            }
        }
    }

    fn travel(&mut self, mover: &mut Mover<'_>, travel: Vec3, tuning: &Tuning) {
        let (was_grounded, falling) = (self.is_grounded(), -self.velocity.y);
        mover.velocity = self.velocity;
        let is_supported = if was_grounded {
            mover.walk(travel.with_y(0.0))
        } else {
            mover.fly(travel) && falling >= 0.0
        };
        (self.position, self.velocity) = (mover.position, mover.velocity);
        self.footing = match self.footing {
            Footing::Flight => Footing::Flight,
            Footing::Water if !is_supported || self.position.y < self.waterline(tuning) => {
                Footing::Water
            }
            _ if is_supported => Footing::Ground,
            _ => Footing::Air,
        };
        if self.is_grounded() && !was_grounded {
            self.landing = Some(falling);
            let stagger = (2.0 * falling / tuning.hard_landing - 1.0).min(1.0);
            if stagger > self.stagger && tuning.landing_recovery > 0.0 {
                self.velocity *= 1.0 - stagger;
                self.stagger = stagger;
            }
        }
    }
}

/// Moves `velocity` towards `wanted` at a steady rate, and gives the exact travel.
fn approach(velocity: &mut Vec3, wanted: Vec3, rate: f32, seconds: f32) -> Vec3 {
    let (start, gap) = (*velocity, velocity.distance(wanted));
    if gap < rate * seconds {
        *velocity = wanted;
        return wanted * seconds - (wanted - start) * (gap / rate / 2.0);
    }
    *velocity += (wanted - start).normalize_or_zero() * (rate * seconds);
    start.midpoint(*velocity) * seconds
}

/// The share of a gap that exponential smoothing leaves after `seconds`.
fn left(seconds: f32, time_constant: f32) -> f32 {
    if time_constant > 0.0 { libm::expf(-seconds / time_constant) } else { 0.0 }
}
