//! The swordsman and the walker.

use super::Show;
use crate::figure::turn;
use bunraku::{STEP, prelude::*};
use bunraku_figure::{KATANA_BLADE, Prop, Socket, WALK_SPEED};
use bunraku_fire::{Fire, FireBox};
use bunraku_landscape::ContactShadow;
use std::sync::Arc;

pub(super) const SWORDSMAN: Vec3 = Vec3::new(1.1, 0.0, 0.4);
/// The steps of a round, and those at which its slash starts and is over.
const ROUND: u64 = 180;
const SLASH: [u64; 2] = [60, 120];
/// The middle and the radius of the walker's path.
const CIRCLE: (Vec3, f32) = (Vec3::new(1.9, 0.0, -5.2), 2.2);

struct Swordsman;
struct Walker;

pub(super) fn swordsman(game: &mut Context) -> Result<()> {
    let model = Arc::new(bunraku_figure::samurai_with(&[Prop::Scabbard])?);
    let socket = Socket::RightHand;
    let hand = model.skeleton().find(socket.joint());
    let hand = hand.ok_or_else(|| Error::other("the figure has no hand"))?;
    let place = on_ground(game, SWORDSMAN).with_rotation(turn(Vec3::Y, -1.75));
    let stance = ClipPlayer::new(&model, "stance")?;
    let body = game.world.spawn((
        place,
        ModelInstance::new(model),
        stance,
        ContactShadow::default(),
        Swordsman,
    ));

    let katana = ModelInstance::new(Prop::Katana.model()?);
    let blade = FireBox::new(KATANA_BLADE.center(), KATANA_BLADE.size());
    let fire = Fire::within(&katana, blade)?.with_height(0.44).with_smoke(0.1).with_embers(50.0);
    let fire = fire.with_intensity(1.2).with_surface_temperature(1950.0).with_light(1.4);
    game.world.spawn((socket.offset(), Parent::joint(body, hand), katana, fire));
    Ok(())
}

pub(super) fn swing(game: &mut Context) -> Result<()> {
    let step = game.clocks.steps() % ROUND;
    let clip = match SLASH.iter().position(|at| *at == step) {
        Some(0) if game.settings.get::<Show>().swings => "slash",
        Some(1) => "stance",
        _ => return Ok(()),
    };
    let swordsmen = game.world.query_mut::<(&ModelInstance, &mut ClipPlayer)>();
    for (body, player) in swordsmen.with::<&Swordsman>() {
        player.fade_to(body.model(), clip, 0.12)?;
    }
    Ok(())
}

pub(super) fn walker(game: &mut Context) -> Result<Entity> {
    let model = Arc::new(bunraku_figure::model()?);
    let (walk, body) = (ClipPlayer::new(&model, "walk")?, ModelInstance::new(model));
    let above_knees = FireBox::new(Vec3::Y * 1.45, Vec3::new(2.0, 2.0, 1.0));
    let fire = Fire::within(&body, above_knees)?.with_height(0.55).with_surface_temperature(1500.0);
    let fire = fire.with_light(0.5).with_intensity(0.85).with_smoke(0.7).with_embers(70.0);
    Ok(game.world.spawn((on_circle(game), body, walk, fire, Walker)))
}

pub(super) fn walk(game: &mut Context) -> Result<()> {
    let place = on_circle(game);
    for transform in game.world.query_mut::<&mut Transform>().with::<&Walker>() {
        *transform = place;
    }
    Ok(())
}

fn on_circle(game: &Context) -> Transform {
    let (middle, radius) = CIRCLE;
    let angle = 0.3 + game.clocks.steps() as f32 * STEP * WALK_SPEED / radius;
    let place = on_ground(game, middle + turn(Vec3::Y, angle) * Vec3::Z * radius);
    place.with_rotation(turn(Vec3::Y, angle + std::f32::consts::FRAC_PI_2))
}

pub(super) fn on_ground(game: &Context, place: Vec3) -> Transform {
    let height = game.ground.below(place).map_or(0.0, |surface| surface.height);
    Transform::from_translation(place.with_y(height))
}
