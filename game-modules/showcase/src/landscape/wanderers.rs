//! The player, who walks, jumps and falls on the terrain, and a procession that is a crowd.

use bunraku::{
    anim::{
        director::{Director, Repertoire},
        humanoid::Bone,
        ragdoll::RagdollRig,
    },
    math::{vec2, vec3},
    prelude::*,
};
use bunraku_characters::{Character, Controller, FootIk, Ragdoll};
use bunraku_crowd::{Crowd, Member, Motion, Path};
use bunraku_figure::{RUN_SPEED, SPRINT_SPEED, WALK_SPEED};
use bunraku_landscape::{ContactShadow, Terrain};
use std::{
    f32::consts::{PI, TAU},
    sync::Arc,
};

/// Newton-seconds, in the player's own axes.
const BLOW: Vec3 = vec3(40.0, 20.0, -120.0);
/// The middle and the two radii of the procession's round.
const ROUND: (Vec2, Vec2) = (vec2(12.0, -44.0), vec2(26.0, 14.0));
const PILGRIM_GAP: f32 = 2.2;

pub(super) struct WandererSettings {
    start: Vec3,
    pilgrims: u32,
}

impl Default for WandererSettings {
    fn default() -> Self {
        Self { start: Vec3::ZERO, pilgrims: 12 }
    }
}

impl Section for WandererSettings {
    const NAME: &str = "wanderers";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::vector("start", &mut self.start, -20_000.0..=20_000.0)
                .unit("m")
                .about("Where the player starts; Y counts from the ground"),
            Field::integer("pilgrims", &mut self.pilgrims, 0..=1000)
                .about("How many walk in the procession"),
        ]
    }
}

/// What the player falls as.
struct Player(Arc<RagdollRig>);

/// Returns the player.
pub(super) fn spawn(game: &mut Context) -> Result<Entity> {
    let &WandererSettings { start, pilgrims } = game.settings.get();
    let model = Arc::new(bunraku_figure::model()?);
    if pilgrims > 0 {
        game.world.spawn((procession(&model, pilgrims)?,));
    }

    let start = start + Vec3::Y * Terrain::of(game)?.height(start.x, start.z);
    let mut controller = Controller::new(start);
    controller.set_yaw(PI - 0.4);
    let place = Transform::from_translation(start).with_rotation(controller.rotation());
    let director = Director::new(Repertoire::probe(model.skeleton(), model.clips())?);
    let character = Character::from(director.animator(game.random.bits()));
    let player = Player(Arc::new(model.ragdoll_rig().map_err(Error::other)?));
    let (feet, shadow) = (FootIk::new(&model)?, ContactShadow::default());
    let body = ModelInstance::new(model);
    Ok(game.world.spawn((place, body, controller, director, character, feet, shadow, player)))
}

fn procession(model: &Arc<Model>, count: u32) -> Result<Crowd> {
    let mut crowd =
        Crowd::builder(Arc::clone(model)).clips(["walk"]).without_avoidance().build()?;
    let around = |index: u16| Vec2::from(libm::sincosf(f32::from(index) * TAU / 32.0));
    let round = Path::closed((0..32).map(|index| ROUND.0 + ROUND.1 * around(index)))?;
    let (length, walk, path) = (round.length(), crowd.clip("walk")?, crowd.add_path(&round)?);
    crowd.extend((0..count).map(|index| {
        let along = index as f32 * PILGRIM_GAP;
        let (distance, side) = (along % length, (along / length).floor());
        let motion = Motion::Path { path, distance, speed: WALK_SPEED, side };
        Member::new(Vec3::ZERO, walk).with_time(0.37 * index as f32).with_motion(motion)
    }))?;
    Ok(crowd)
}

pub(super) fn obey(game: &mut Context) -> Result<()> {
    let players = game.world.query_mut::<(Entity, &Player, &Transform)>().into_iter();
    let Some((player, rig, place)) = players.map(|(a, b, c)| (a, b.0.clone(), *c)).next() else {
        return Ok(());
    };
    if game.input.was_pressed(Button::R) {
        if game.world.remove_one::<Ragdoll>(player).is_ok() {
            let at = place.translation;
            let feet = at.with_y(Terrain::of(game)?.height(at.x, at.z));
            game.world.get::<&mut Controller>(player).map_err(Error::other)?.teleport(feet);
        } else {
            let mut ragdoll = Ragdoll::of(&game.world, player, &rig)?;
            ragdoll.strike(Bone::Chest, place.rotation * BLOW);
            game.world.insert_one(player, ragdoll).map_err(Error::other)?;
        }
    }

    let view = game.world.query_mut::<&OrbitCamera>().into_iter().next().map_or(0.0, |it| it.yaw);
    let held = |key| game.input.is_held(key);
    let axis = |less, more| f32::from(held(more)) - f32::from(held(less));
    let stick = vec3(axis(Button::A, Button::D), 0.0, axis(Button::W, Button::S));
    let speed = if held(Button::LeftShift) { SPRINT_SPEED } else { RUN_SPEED };
    let mut controller = game.world.get::<&mut Controller>(player).map_err(Error::other)?;
    controller.steer(crate::figure::turn(Vec3::Y, view) * stick.normalize_or_zero() * speed);
    if game.input.was_pressed(Button::Space) {
        controller.jump();
    } else if !held(Button::Space) {
        controller.release_jump();
    }
    Ok(())
}
