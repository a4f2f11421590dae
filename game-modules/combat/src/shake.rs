//! The camera's shake, which runs on the real clock and never reaches gameplay.

use crate::CombatSettings;
use bunraku::{STEP, prelude::*};
use std::f64::consts::TAU;

/// The time constant with which it dies away, in seconds.
const FADE: f32 = 0.11;
/// In radians.
const STRONGEST: f32 = 0.2;
const WEAKEST: f32 = 1e-5;
/// Hertz in pitch, yaw and roll. They share no beat, and 60 frames a second can show them.
const RATES: [f64; 3] = [14.0, 10.3, 7.9];
const SHARES: Vec3 = Vec3::new(-1.0, 0.6, 0.5);

/// Shakes the picture of every `Camera`, and leaves its `Transform` alone. The module has one:
/// `game.single_mut::<Shake>()`.
#[derive(Clone, Debug, Default)]
pub struct Shake {
    radians: f32,
    /// The real ticks since the last kick.
    ticks: u32,
}

impl Shake {
    /// Kicks the camera by about so many radians: 0.02 is a heavy blow.
    pub fn add(&mut self, radians: f32) {
        if radians > 0.0 {
            (self.radians, self.ticks) = (libm::hypotf(self.radians, radians).min(STRONGEST), 0);
        }
    }

    /// In this frame, about the camera's own axes.
    fn angles(&self, game: &Context) -> Vec3 {
        // The frame of the blow itself is at the top of the first swing.
        let ticks = f64::from(self.ticks) + f64::from(game.clocks.tick_fraction()) - 1.0;
        let swings = RATES.map(|rate| libm::cos(TAU * rate * ticks * f64::from(STEP)) as f32);
        Vec3::from(swings) * SHARES * self.radians * game.settings.get::<CombatSettings>().shake
    }
}

pub(crate) fn fade_system() -> System {
    let fade = |game: &Context| {
        for shake in &mut game.world.query::<&mut Shake>() {
            let left = shake.radians * libm::expf(-STEP / FADE);
            shake.radians = if left < WEAKEST { 0.0 } else { left };
            shake.ticks = shake.ticks.saturating_add(1);
        }
    };
    System::new("fade the shake", fade).writes::<Shake>()
}

pub(crate) fn camera_system() -> System {
    let shake = |game: &Context| {
        let angles = game.single::<Shake>().map_or(Vec3::ZERO, |shake| shake.angles(game));
        if angles != Vec3::ZERO {
            let turn = Quat::from_vec4((angles / 2.0).extend(1.0)).normalize();
            for place in &mut game.world.query::<&mut GlobalTransform>().with::<&Camera>() {
                place.nudge(Transform::IDENTITY.with_rotation(turn));
            }
        }
    };
    System::new("shake cameras", shake).reads::<Shake>().writes::<GlobalTransform>()
}
