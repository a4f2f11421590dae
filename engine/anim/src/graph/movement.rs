//! The parameters that every graph has, derived from how a character moves.

use super::data::setters;
use super::root_motion::{short_way, turned};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Names and first values, in the order of [`Movement::values`] and of `ParameterId`'s constants.
pub(super) const BUILT_IN: [(&str, f32); 9] = [
    ("speed", 0.0),
    ("velocity_right", 0.0),
    ("velocity_forward", 0.0),
    ("direction", 0.0),
    ("facing", 0.0),
    ("turn_rate", 0.0),
    ("vertical_speed", 0.0),
    ("grounded", 1.0),
    ("crouched", 0.0),
];

/// Smoothed speeds under this, in metres or radians a second, are 0.
const STILL: f32 = 1e-3;

/// How a character moves in its own frame, in metres, radians and seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Movement {
    /// Towards its right hand, which is the model's -X.
    pub velocity_right: f32,
    /// Along the model's +Z.
    pub velocity_forward: f32,
    /// Upwards.
    pub vertical_speed: f32,
    /// Positive to the left.
    pub turn_rate: f32,
    /// Whether it is off the ground; the `grounded` parameter is the opposite.
    pub airborne: bool,
    /// Whether it crouches.
    pub crouched: bool,
}

impl Movement {
    setters!(
        velocity_right: f32, velocity_forward: f32, vertical_speed: f32, turn_rate: f32,
        airborne: bool, crouched: bool;
    );

    /// Over the ground.
    pub fn speed(&self) -> f32 {
        glam::Vec2::new(self.velocity_right, self.velocity_forward).length()
    }

    pub(super) fn values(&self) -> [f32; BUILT_IN.len()] {
        let (speed, right, forward) = (self.speed(), self.velocity_right, self.velocity_forward);
        let share = |part: f32| if speed > 0.0 { part / speed } else { 0.0 };
        let (grounded, crouched) = (f32::from(!self.airborne), f32::from(self.crouched));
        let (turn, rise) = (self.turn_rate, self.vertical_speed);
        [speed, right, forward, share(right), share(forward), turn, rise, grounded, crouched]
    }
}

/// Derives a [`Movement`] from where a character is in each step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MovementTracker {
    smoothing: f32,
    teleport_distance: f32,
    /// The last position, then the last yaw.
    last: Option<[f32; 4]>,
    movement: Movement,
}

impl Default for MovementTracker {
    fn default() -> Self {
        Self { smoothing: 0.06, teleport_distance: 2.0, last: None, movement: Movement::default() }
    }
}

impl MovementTracker {
    /// Sets the time constant of ground velocity and turn rate, in seconds: 0.06 by default.
    #[must_use]
    pub fn with_smoothing(self, smoothing: f32) -> Self {
        Self { smoothing, ..self }
    }

    /// Sets the longest step that counts as movement, in metres: 2 by default.
    #[must_use]
    pub fn with_teleport_distance(self, teleport_distance: f32) -> Self {
        Self { teleport_distance, ..self }
    }

    /// Makes the next position a teleport, however near it is.
    pub fn forget(&mut self) {
        self.last = None;
    }

    /// Leaves this travel and turn out of the next step, as a platform's and not its own.
    pub fn carry(&mut self, travel: Vec3, turn: f32) {
        self.last = self.last.map(|last| (glam::Vec4::from(last) + travel.extend(turn)).into());
    }

    /// The movement of a character that is here after `seconds` more, turned by `yaw` about +Y. The
    /// first position and a teleport stand still, and no time gives the last answer again.
    ///
    /// Positions cannot tell `airborne` or `crouched`: set those on the result.
    pub fn observe(&mut self, position: Vec3, yaw: f32, seconds: f32) -> Movement {
        let last = self.last.take();
        self.last = Some(position.extend(yaw).to_array()).filter(|_| yaw.is_finite());
        let step = last.map(|[x, y, z, last_yaw]| (position - Vec3::new(x, y, z), yaw - last_yaw));
        let is_movement = |(travel, turn): &(Vec3, f32)| {
            travel.is_finite() && turn.is_finite() && travel.length() <= self.teleport_distance
        };
        match step.filter(is_movement) {
            None => self.movement = Movement::default(),
            Some((travel, turn)) if seconds > 1e-9 => {
                let turn = short_way(turn);
                self.follow(turned(travel, turn / 2.0 - yaw) / seconds, turn / seconds, seconds);
            }
            Some(_) => {}
        }
        self.movement
    }

    fn follow(&mut self, velocity: Vec3, turn_rate: f32, seconds: f32) {
        let share = catch_up(self.smoothing, seconds);
        let ease = |value: &mut f32, target: f32| {
            let eased = *value + (target - *value) * share;
            *value = if eased.abs().max(target.abs()) < STILL { 0.0 } else { eased };
        };
        ease(&mut self.movement.velocity_right, -velocity.x);
        ease(&mut self.movement.velocity_forward, velocity.z);
        ease(&mut self.movement.turn_rate, turn_rate);
        self.movement.vertical_speed = velocity.y;
    }
}

/// The share of a gap that exponential smoothing closes in `seconds`.
pub(super) fn catch_up(time_constant: f32, seconds: f32) -> f32 {
    if time_constant > 0.0 { 1.0 - libm::expf(-seconds / time_constant) } else { 1.0 }
}
