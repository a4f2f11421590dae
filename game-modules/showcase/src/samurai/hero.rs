//! The samurai and the burning sword.

use super::moves::{self, Kind, MOVES};
use super::{StageSettings, abilities, cast::Cast, sounds::Sounds};
use crate::figure::turn;
use bunraku::{ecs::Ref, prelude::*};
use bunraku_characters::{Controller, FootIk};
use bunraku_combat::{Fighter, FoeRing};
use bunraku_figure::{KATANA_BLADE, Prop, SAMURAI_RUN_SPEED};
use bunraku_fire::{Fire, FireBox};
use bunraku_particles::Trail;

const HOP_HEIGHT: f32 = 0.55;
/// The seconds to either side of a cut in which the blade leaves a trail.
const STREAK: f32 = 0.11;

pub(super) struct Hero {
    sword: Entity,
    sounds: Sounds,
}

pub(super) fn spawn(game: &mut Context, cast: Cast) -> Result<()> {
    let facing_the_moon = Transform::IDENTITY.with_rotation(turn(Vec3::Y, std::f32::consts::PI));
    let hero = cast.spawn_hero(game, facing_the_moon)?;
    game.world.get::<&mut Controller>(hero).map_err(Error::other)?.tuning.jump_height = HOP_HEIGHT;

    let (sword, sounds) = (spawn_sword(game, &cast, hero)?, Sounds::new()?);
    let mut fighter = Fighter::new(moves::attacks().map(|it| cast.fitted(it)));
    fighter.leap.least_speed *= cast.speeds()[1] / SAMURAI_RUN_SPEED;
    let ring = FoeRing::new(0, move |game, place| cast.spawn_foe(game, place));
    let parts = (sounds.of_the_body(), Hero { sword, sounds }, fighter, ring);
    game.world.insert(hero, parts).map_err(Error::other)?;
    abilities::equip(game, hero, sword)
}

fn spawn_sword(game: &mut Context, cast: &Cast, hero: Entity) -> Result<Entity> {
    let sword = game.world.spawn(cast.weapon_socket(&game.world, hero)?);
    let point = Vec3::new(0.0, KATANA_BLADE.max.y, KATANA_BLADE.min.z);
    let streak = Trail::between(Vec3::Y * 0.35, point, 0.12)
        .with_colors(Vec4::new(1.6, 0.9, 0.45, 0.5), Vec4::new(1.0, 0.2, 0.03, 0.0));
    let blade = ModelInstance::new(Prop::Katana.model()?).without_decals();
    let steel = FireBox::new(KATANA_BLADE.center(), KATANA_BLADE.size());
    let fire = Fire::within(&blade, steel)?.with_height(0.3).with_smoke(0.1).with_embers(50.0);
    game.world.insert(sword, (blade, fire, streak.emitting(false))).map_err(Error::other)?;
    Ok(sword)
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
    let &StageSettings { foes, nearest, farthest, .. } = game.settings.get();
    for (body, ring) in &mut game.world.query::<(&mut Controller, &mut FoeRing)>() {
        body.steer(turn(Vec3::Y, view) * Vec3::new(stick.x, 0.0, -stick.y) * speed);
        (ring.count, ring.inner_radius, ring.outer_radius) = (foes as usize, nearest, farthest);
    }
    Ok(())
}

/// What a move brings with it: free feet, the blade's trail, and the sound of a hit.
pub(super) fn answer(game: &mut Context) -> Result<()> {
    for (hero, fighter, feet) in &mut game.world.query::<(&Hero, &Fighter, &mut FootIk)>() {
        feet.settings.lock = !fighter.is_busy();
        let cut = fighter.swing().filter(|(attack, _)| attack.blow.severs);
        game.world.get::<&mut Trail>(hero.sword).map_err(Error::other)?.is_emitting =
            cut.is_some_and(|(attack, time)| (time - attack.hit_at).abs() < STREAK);
        if let Some(hit) = fighter.hit() {
            hero.sounds.play_hit(game, hit)?;
        }
    }
    Ok(())
}
