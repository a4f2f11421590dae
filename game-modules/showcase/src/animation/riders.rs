//! Two mounts with their riders: one on the ground, and one that circles overhead.

use super::cast::Cast;
use super::routine::{Routine, Step};
use super::scripts::{HORSE, PILOT, RIDER};
use crate::figure::turn;
use bunraku::anim::springs::{Spring, Springs};
use bunraku::prelude::*;
use bunraku_characters::{Character, Controller, JointKey};
use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

const CIRCLE_MIDDLE: Vec3 = Vec3::new(0.0, 4.2, -17.0);
const CIRCLE_RADIUS: f32 = 8.0;
const FLIGHT_SPEED: f32 = 6.0;
const BANK: f32 = 0.25;

/// Radians around the circle.
struct Flight(f32);

impl Flight {
    fn transform(&self) -> Transform {
        let place = CIRCLE_MIDDLE + turn(Vec3::Y, self.0) * Vec3::Z * CIRCLE_RADIUS;
        let heading = turn(Vec3::Y, self.0 + FRAC_PI_2);
        Transform::from_translation(place).with_rotation(heading * turn(Vec3::Z, -BANK))
    }
}

/// Gives the mount on the ground, and the one in the air.
pub(super) fn spawn(game: &mut Context, cast: &Cast) -> Result<(Entity, Entity)> {
    let model = Arc::new(bunraku_figure::mount()?);
    // Lively hair would ring at the rate of the gallop.
    let mut heavy = Spring::HAIR;
    (heavy.damping, heavy.drag, heavy.limit) = (1.0, 3.0, 0.3);
    let tail = Springs::builder(model.skeleton()).chain("tail_1".index_in(&model)?, heavy);
    let tail = tail.build().map_err(Error::other)?;
    let body = || (ModelInstance::new(Arc::clone(&model)), tail.clone());

    let (x, z, yaw) = HORSE.start;
    let mut legs = Controller::new(Vec3::new(x, 0.0, z));
    legs.set_yaw(yaw);
    (legs.tuning.radius, legs.tuning.turn_speed) = (0.6, 2.2);
    (legs.tuning.acceleration, legs.tuning.braking) = (7.0, 9.0);
    let place = Transform::from_translation(legs.position()).with_rotation(legs.rotation());
    let horse = game.world.spawn(body());
    let parts = (place, legs, Character::auto(&model, 0)?, Routine::new(HORSE.steps));
    game.world.insert(horse, parts).map_err(Error::other)?;

    let (flier, flight) = (game.world.spawn(body()), Flight(-1.0));
    let parts = (flight.transform(), flight, ClipPlayer::new(&model, "fly")?);
    game.world.insert(flier, parts).map_err(Error::other)?;

    let saddle = "saddle".index_in(&model)?;
    let mut seat = |mount, steps: &'static [Step]| {
        let rider = cast.figure(game)?;
        let parts = (Transform::IDENTITY, Parent::joint(mount, saddle), Routine::new(steps));
        game.world.insert(rider, parts).map_err(Error::other)
    };
    seat(horse, RIDER)?;
    seat(flier, PILOT)?;
    Ok((horse, flier))
}

pub(super) fn flight_system() -> System {
    let fly = |game: &Context| {
        for (flight, transform) in &mut game.world.query::<(&mut Flight, &mut Transform)>() {
            flight.0 = (flight.0 + FLIGHT_SPEED / CIRCLE_RADIUS * game.clocks.delta()) % TAU;
            *transform = flight.transform();
        }
    };
    System::new("fly", fly).writes::<Flight>().writes::<Transform>()
}
