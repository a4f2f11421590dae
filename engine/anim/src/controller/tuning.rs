//! A controller's size and feel.

use serde::{Deserialize, Serialize};

/// The size and feel of a [`Controller`](super::Controller), in metres, seconds and radians.
///
/// It may change at any time. A number outside its range counts as the nearest one inside, and NaN
/// as the default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tuning {
    /// Of the collision capsule, whatever the size of the model.
    pub radius: f32,
    /// From the feet to the top of the capsule.
    pub height: f32,
    /// Its height while it crouches, which is at least a step and twice the radius.
    pub crouch_height: f32,
    /// The highest step that it walks up or down, up to half of its height.
    pub step_height: f32,
    /// The steepest ground that it stands on, up to 1.4.
    pub slope_limit: f32,
    /// The time constant with which the smooth position follows steps. 0 follows them at once.
    pub step_smoothing: f32,
    /// Towards the wanted velocity, on the ground and in flight.
    pub acceleration: f32,
    /// In its place, when the wanted velocity is slower or opposed.
    pub braking: f32,
    /// While it jumps or falls. With no wanted velocity it keeps its own.
    pub air_acceleration: f32,
    /// While it swims.
    pub swim_acceleration: f32,
    /// The fastest turn, a second.
    pub turn_speed: f32,
    /// Of a jump that is held to its top. 0 forbids jumping.
    pub jump_height: f32,
    /// How long before a landing a press still makes a jump.
    pub jump_buffer: f32,
    /// How long after it walks off an edge a press still makes a jump.
    pub coyote_time: f32,
    /// The share of its rising speed that a jump keeps when it is let go.
    pub jump_release: f32,
    /// Downwards, while it rises.
    pub gravity: f32,
    /// The vertical speed under which it is at the apex.
    pub apex_speed: f32,
    /// Multiplies gravity at the apex.
    pub apex_gravity: f32,
    /// Multiplies gravity after the apex.
    pub fall_gravity: f32,
    /// The fastest fall.
    pub terminal_speed: f32,
    /// The speed of a landing that stops it. One at half of this or less does not slow it.
    pub hard_landing: f32,
    /// How long it takes to regain its speed after a hard landing.
    pub landing_recovery: f32,
    /// How far below the water's surface its feet float. It wades in shallower water.
    pub swim_depth: f32,
}

/// Gives each field its default and its range.
macro_rules! numbers {
    ($($field:ident: $default:literal in $least:literal..=$most:literal,)*) => {
        impl Default for Tuning {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl Tuning {
            pub(super) fn in_range(&self) -> Self {
                let or = |value: f32, default| if value.is_nan() { default } else { value };
                Self { $($field: or(self.$field, $default).clamp($least, $most),)* }
            }
        }
    };
}

numbers! {
    radius: 0.3 in 0.02..=1e3,
    height: 1.8 in 0.1..=1e3,
    crouch_height: 1.4 in 0.1..=1e3,
    step_height: 0.4 in 0.02..=1e3,
    slope_limit: 0.8 in 0.0..=1.4,
    step_smoothing: 0.08 in 0.0..=1.0,
    acceleration: 16.0 in 0.0..=1e9,
    braking: 22.0 in 0.0..=1e9,
    air_acceleration: 7.0 in 0.0..=1e9,
    swim_acceleration: 5.0 in 0.0..=1e9,
    turn_speed: 11.0 in 0.0..=1e9,
    jump_height: 1.0 in 0.0..=1e4,
    jump_buffer: 0.12 in 0.0..=10.0,
    coyote_time: 0.12 in 0.0..=10.0,
    jump_release: 0.5 in 0.0..=1.0,
    gravity: 20.0 in 0.01..=1e4,
    apex_speed: 1.2 in 0.0..=1e3,
    apex_gravity: 0.6 in 0.01..=100.0,
    fall_gravity: 1.35 in 0.01..=100.0,
    terminal_speed: 50.0 in 0.01..=1e4,
    hard_landing: 12.0 in 0.01..=1e9,
    landing_recovery: 0.35 in 0.0..=60.0,
    swim_depth: 1.25 in 0.0..=1e3,
}

impl Tuning {
    /// The speed at which a jump must start to reach its height.
    pub(super) fn jump_speed(&self) -> f32 {
        let at_apex = self.gravity * self.apex_gravity;
        let apex_square = (2.0 * at_apex * self.jump_height).min(self.apex_speed * self.apex_speed);
        let below_apex = (self.jump_height - apex_square / (2.0 * at_apex)).max(0.0);
        (apex_square + 2.0 * self.gravity * below_apex).sqrt()
    }

    /// Applies gravity to `speed` and gives the rise, exactly for any length of time.
    pub(super) fn fall(&self, speed: &mut f32, mut seconds: f32) -> f32 {
        let apex = self.apex_speed.min(self.terminal_speed);
        let stages =
            [(apex, 1.0), (-apex, self.apex_gravity), (-self.terminal_speed, self.fall_gravity)];
        let mut rise = 0.0;
        for (last_speed, factor) in stages {
            let gravity = self.gravity * factor;
            let time = ((*speed - last_speed) / gravity).clamp(0.0, seconds);
            rise += (*speed - gravity * time / 2.0) * time;
            *speed -= gravity * time;
            seconds -= time;
        }
        rise + *speed * seconds
    }
}
