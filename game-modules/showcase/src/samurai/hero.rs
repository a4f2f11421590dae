//! The samurai.

use super::moves::{self, Kind, MOVES};
use super::{abilities, cast::Cast, gear, sounds::Sounds};
use crate::figure::turn;
use bunraku::{anim::graph::Blend, ecs::Ref, prelude::*};
use bunraku_characters::{Character, Controller, FootIk};
use bunraku_combat::{Fighter, FoeRing};
use bunraku_equipment::Worn;
use bunraku_figure::SAMURAI_RUN_SPEED;
use bunraku_particles::Trail;

const HOP_HEIGHT: f32 = 0.55;
/// Foes who are left so many metres behind make way for new ones.
const LEASH: f32 = 26.0;
/// The seconds to either side of a cut in which the blade leaves a trail.
const STREAK: f32 = 0.11;

pub(super) struct Hero {
    sounds: Sounds,
}

pub(super) fn spawn(game: &mut Context, cast: Cast) -> Result<()> {
    let facing_the_moon = Transform::IDENTITY.with_rotation(turn(Vec3::Y, std::f32::consts::PI));
    let hero = cast.spawn_hero(game, facing_the_moon)?;
    game.world.get::<&mut Controller>(hero).map_err(Error::other)?.tuning.jump_height = HOP_HEIGHT;

    gear::put_on(game, &cast, hero)?;
    let sounds = Sounds::new()?;
    let mut fighter = Fighter::new(moves::attacks().map(|it| cast.fitted(it)));
    fighter.leap.least_speed *= cast.speeds()[1] / SAMURAI_RUN_SPEED;
    let mut ring = FoeRing::new(0, move |game, place| cast.spawn_foe(game, place));
    ring.leash = LEASH;
    let parts = (sounds.of_the_body(), Hero { sounds }, fighter, ring);
    game.world.insert(hero, parts).map_err(Error::other)?;
    abilities::equip(game, hero)?;
    gear::arm(game)
}

/// The samurai's entity. Its shadows are fighters too.
pub(super) fn find(game: &Context) -> Result<Entity> {
    let found = game.world.query::<Entity>().with::<&Hero>().iter().next();
    found.ok_or_else(|| Error::other("the samurai is gone"))
}

pub(super) fn fighter(game: &Context) -> Result<Ref<'_, Fighter>> {
    game.world.get::<&Fighter>(find(game)?).map_err(Error::other)
}

pub(super) fn obey(game: &mut Context) -> Result<()> {
    let mut fighter = game.world.get::<&mut Fighter>(find(game)?).map_err(Error::other)?;
    let [walk, mut speed] = game.single::<Cast>()?.speeds();
    let is_flying = abilities::is_flying(game);
    for it in &MOVES {
        match it.kind {
            Kind::Attack(_) | Kind::Jump if is_flying => {}
            Kind::Attack(_) if game.input.was_pressed(it.name) => fighter.attack(it.name)?,
            Kind::Jump if game.input.was_pressed(it.name) => fighter.jump(),
            Kind::Walk if game.input.is_held(it.name) => speed = walk,
            _ => {}
        }
    }
    let (view, stick) = (game.single::<OrbitCamera>()?.yaw, game.input.axis_2d("move"));
    for body in &mut game.world.query::<&mut Controller>().with::<&Hero>() {
        body.steer(turn(Vec3::Y, view) * Vec3::new(stick.x, 0.0, -stick.y) * speed);
    }
    Ok(())
}

pub(super) fn is_grounded(game: &Context) -> Result<bool> {
    Ok(game.world.get::<&Controller>(find(game)?).map_err(Error::other)?.is_grounded())
}

/// An attack needs the arms, whatever they were summoning.
fn end_gesture(character: &mut Character) {
    let animator = character.animator_mut();
    let rest = animator.graph().state("gesture", "rest");
    if let Some(rest) = rest.filter(|it| animator.state(it.layer()) != *it) {
        animator.play(rest, 0.08, Blend::Crossfade);
    }
}

/// What a move brings with it: free feet and arms, the blade's trail, and sounds.
pub(super) fn answer(game: &mut Context) -> Result<()> {
    type Parts<'a> = (&'a Hero, &'a Fighter, &'a Controller, &'a mut Character, &'a mut FootIk);
    for (hero, fighter, body, character, feet) in &mut game.world.query::<Parts<'_>>() {
        if fighter.swing().is_some() {
            end_gesture(character);
        }
        // A hop keeps the gait, whose steps then fall in the air. A leap has an event of its own.
        let steps = character.events().any(|it| it.name == "footstep" && !it.outgoing);
        if (steps && body.is_grounded()) || (body.landed().is_some() && !fighter.is_busy()) {
            hero.sounds.play_step(game, body.position())?;
        }
        feet.settings.lock = !fighter.is_busy();
        let cut = fighter.swing().filter(|(attack, _)| attack.blow.severs);
        for streak in &mut game.world.query::<&mut Trail>().with::<&Worn>() {
            streak.is_emitting =
                cut.is_some_and(|(attack, time)| (time - attack.hit_at).abs() < STREAK);
        }
        if let Some(hit) = fighter.hit() {
            hero.sounds.play_hit(game, hit)?;
        }
    }
    Ok(())
}
