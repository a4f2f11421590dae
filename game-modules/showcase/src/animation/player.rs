//! The character that the keys move. It has the same components as the NPCs.

use super::cast::Cast;
use super::order::{Order, part};
use bunraku::anim::controller::Footing;
use bunraku::anim::director::{Posture, Weapon};
use bunraku::prelude::*;
use bunraku_characters::{Controller, Ragdoll};
use bunraku_figure::{Prop, RUN_SPEED, SPRINT_SPEED, WALK_SPEED};
use std::f32::consts::PI;

const START: (f32, f32, f32) = (0.0, 4.0, PI);
const SWIM_SPEED: f32 = 1.6;
const SNEAK_SPEED: f32 = 2.8;

const KEYS: [(Button, Order); 11] = [
    (Button::Space, Order::Jump),
    (Button::F, Order::Attack(Weapon::OneHanded)),
    (Button::G, Order::Cast),
    (Button::E, Order::Loot),
    (Button::Digit1, Order::Emote("wave")),
    (Button::Digit2, Order::Emote("dance")),
    (Button::Digit3, Order::Emote("bow")),
    (Button::Digit4, Order::Rest(Some(Posture::Sit))),
    (Button::Digit5, Order::Rest(Some(Posture::Kneel))),
    (Button::Digit6, Order::Rest(Some(Posture::Sleep))),
    (Button::Digit0, Order::Rest(None)),
];

struct Player;

pub(super) fn spawn(game: &mut Context, cast: &Cast) -> Result<Entity> {
    let player = cast.walker(game, START)?;
    Order::Hold(&[Prop::Sword]).give(game, player)?;
    game.world.insert_one(player, Player).map_err(Error::other)?;
    Ok(player)
}

pub(super) fn obey(game: &mut Context) -> Result<()> {
    let players = game.world.query_mut::<Entity>().with::<&Player>();
    let Some(player) = players.into_iter().next() else { return Ok(()) };
    for (key, order) in KEYS {
        if game.input.was_pressed(key) {
            order.give(game, player)?;
        }
    }
    if game.input.was_pressed(Button::R) {
        let is_down = game.world.satisfies::<&Ragdoll>(player);
        if is_down { Order::Return(START.0, START.1) } else { Order::Collapse }
            .give(game, player)?;
    }

    let cameras = game.world.query_mut::<&OrbitCamera>();
    let view = cameras.into_iter().next().map_or(0.0, |camera| camera.yaw);
    let held = |key| game.input.is_held(key);
    let axis = |less, more| f32::from(held(more)) - f32::from(held(less));
    let stick = Vec3::new(axis(Button::A, Button::D), 0.0, axis(Button::W, Button::S));
    let (crouches, strafes) = (held(Button::C), held(Button::Q));

    let controller = part::<Controller>(&mut game.world, player)?;
    controller.crouch(crouches);
    let speed = match () {
        () if controller.footing() == Footing::Water => SWIM_SPEED,
        () if strafes || held(Button::X) => WALK_SPEED,
        () if controller.is_crouched() => SNEAK_SPEED,
        () if held(Button::LeftShift) => SPRINT_SPEED,
        () => RUN_SPEED,
    };
    controller.steer(crate::figure::turn(Vec3::Y, view) * stick.normalize_or_zero() * speed);
    controller.face(strafes.then_some(view + PI));
    if !held(Button::Space) {
        controller.release_jump();
    }
    Ok(())
}
