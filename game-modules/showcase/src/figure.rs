//! The built-in figure in its three gaits.

use crate::stage::{Backdrop, spawn_camera};
use bunraku::prelude::*;
use bunraku_figure::{Prop, RUN_SPEED, WALK_SPEED};
use std::sync::Arc;

/// All that the figure's own clips carry.
pub(crate) const ARMOURY: &[Prop] =
    &[Prop::Sword, Prop::Shield, Prop::Spear, Prop::Bow, Prop::Crossbow, Prop::Helmet];

/// The share of the physical lean into a curve that looks right on a body that does not bend.
const LEAN_SHARE: f32 = 0.3;
const GRAVITY: f32 = 9.81;

/// Travels around the origin at the speed at which its clip's feet stand still.
struct Circling {
    radius: f32,
    speed: f32,
    /// Radians from +Z toward +X.
    angle: f32,
}

impl Circling {
    fn transform(&self) -> Transform {
        let (sine, cosine) = libm::sincosf(self.angle);
        let lean = LEAN_SHARE * self.speed * self.speed / (self.radius * GRAVITY);
        let heading = turn(Vec3::Y, self.angle + std::f32::consts::FRAC_PI_2);
        Transform::from_xyz(self.radius * sine, 0.0, self.radius * cosine)
            .with_rotation(heading * turn(Vec3::Z, -lean))
    }
}

pub(crate) fn scene() -> Scene {
    Scene::new("figure", "The built-in figure: idle, walking and running", |app| {
        let circle = System::new("circle", circle).writes::<Circling>().writes::<Transform>();
        app.add_module(Backdrop)?.add_system(Stage::Move, circle).on_start(spawn);
        Ok(())
    })
}

fn spawn(game: &mut Context) -> Result<()> {
    let figure = Arc::new(bunraku_figure::model()?);
    let playing = |clip| {
        Ok::<_, Error>((ModelInstance::new(Arc::clone(&figure)), ClipPlayer::new(&figure, clip)?))
    };
    let (body, idle) = playing("idle")?;
    game.world.spawn((Transform::IDENTITY, body, idle));
    for (clip, speed, radius, angle) in
        [("walk", WALK_SPEED, 1.4, 0.75), ("run", RUN_SPEED, 2.4, -0.9)]
    {
        let (circling, (body, player)) = (Circling { radius, speed, angle }, playing(clip)?);
        game.world.spawn((circling.transform(), circling, body, player));
    }
    spawn_camera(game, OrbitCamera::new(Vec3::new(0.0, 0.75, 0.0), 6.4).with_angles(0.0, 0.16));
    Ok(())
}

fn circle(game: &Context) {
    for (circling, transform) in &mut game.world.query::<(&mut Circling, &mut Transform)>() {
        circling.angle += circling.speed / circling.radius * game.clocks.delta();
        circling.angle %= std::f32::consts::TAU;
        *transform = circling.transform();
    }
}

/// A rotation that is the same on every machine, which the system's sine would not be.
pub(crate) fn turn(axis: Vec3, angle: f32) -> Quat {
    let (sine, cosine) = libm::sincosf(angle / 2.0);
    Quat::from_vec4((axis * sine).extend(cosine))
}
