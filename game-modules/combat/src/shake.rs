//! The camera's shake, which runs on the real clock and never reaches gameplay.

use crate::CombatSettings;
use crate::heading::ahead;
use bunraku::{STEP, prelude::*};
use std::f64::consts::TAU;

/// The time constant with which it dies away, in seconds.
const FADE: f32 = 0.11;
/// In radians.
const STRONGEST: f32 = 0.2;
const WEAKEST: f32 = 1e-5;
/// Hertz in yaw and in pitch. They share no beat, and 60 frames a second can show them.
const RATES: [f64; 2] = [10.3, 14.0];

/// Shakes the picture of every `OrbitCamera`. The module has one: `game.single_mut::<Shake>()`.
#[derive(Clone, Debug, Default)]
pub struct Shake {
    radians: f32,
    /// The real ticks since the last kick.
    ticks: u32,
    /// The yaw, pitch and target of each orbit, while they are shaken.
    unshaken: Vec<(Entity, f32, f32, Vec3)>,
}

impl Shake {
    /// Kicks the camera by about so many radians: 0.02 is a heavy blow.
    pub fn add(&mut self, radians: f32) {
        if radians > 0.0 {
            (self.radians, self.ticks) = (libm::hypotf(self.radians, radians).min(STRONGEST), 0);
        }
    }

    /// The yaw and the pitch that it adds in this frame, for a camera of the game's own.
    pub fn angles(&self, game: &Context) -> Vec2 {
        // The frame of the blow itself is at the top of the first swing.
        let ticks = f64::from(self.ticks) + f64::from(game.clocks.tick_fraction()) - 1.0;
        let swings = RATES.map(|rate| libm::cos(TAU * rate * ticks * f64::from(STEP)) as f32);
        Vec2::from(swings)
            * Vec2::new(0.6, 1.0)
            * self.radians
            * game.settings.get::<CombatSettings>().shake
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

/// Turns each orbit about its own eye, for as long as it takes the engine to place the camera.
pub(crate) fn add_camera_systems(app: &mut App) {
    let shake = |game: &Context| {
        let Ok(mut shake) = game.single_mut::<Shake>() else { return };
        let turn = shake.angles(game);
        let mut orbits = game.world.query::<(Entity, &mut OrbitCamera)>();
        for (entity, orbit) in orbits.iter().take_while(|_| turn != Vec2::ZERO) {
            let arm = |orbit: &OrbitCamera| {
                let (rise, reach) = libm::sincosf(orbit.pitch);
                (ahead(orbit.yaw) * reach + Vec3::Y * rise) * orbit.distance
            };
            shake.unshaken.push((entity, orbit.yaw, orbit.pitch, orbit.target));
            let eye = orbit.target + arm(orbit);
            (orbit.yaw, orbit.pitch) = (orbit.yaw + turn.x, orbit.pitch + turn.y);
            orbit.target = eye - arm(orbit);
        }
    };
    let restore = |game: &Context| {
        let Ok(mut shake) = game.single_mut::<Shake>() else { return };
        for (entity, yaw, pitch, target) in shake.unshaken.drain(..) {
            if let Ok(mut orbit) = game.world.get::<&mut OrbitCamera>(entity) {
                (orbit.yaw, orbit.pitch, orbit.target) = (yaw, pitch, target);
            }
        }
    };
    let declared = |system: System| system.writes::<Shake>().writes::<OrbitCamera>();
    app.add_system_first(Stage::Camera, declared(System::new("shake cameras", shake)));
    app.add_system(Stage::Camera, declared(System::new("steady cameras", restore)));
}
