//! What the engine saves of its own.

use super::{
    Registry,
    registry::{Part, Pass, insert},
};
use crate::{
    Camera, ClipPlayer, Clocks, Context, Error, GlobalTransform, ModelInstance, OrbitCamera,
    Parent, Random, Result, components::SavedClips,
};
use bunraku_anim::Transform;
use glam::{DVec3, Quat, Vec2, Vec3};
use hecs::Entity;
use serde::{Deserialize, Serialize};

pub(crate) fn add_engine_parts(registry: &mut Registry) {
    registry.parts.extend([
        Part::new::<Transform, _>("transform".into(), Pass::Whole, take_place, restore_place),
        Part::of("parent".into(), Pass::Whole, take_parent, restore_parent),
        Part::of("model".into(), Pass::Into, ModelInstance::saved, restore_model),
        Part::of("clips".into(), Pass::Into, ClipPlayer::saved, restore_clips),
        Part::of("camera".into(), Pass::Into, |it: &Camera| it.priority, restore_camera),
        Part::of("orbit".into(), Pass::Into, take_orbit, restore_orbit),
        Part::new::<Clocks, _>(
            "clocks".into(),
            Pass::State,
            |game, _| Ok(Some(game.clocks.saved())),
            |saved, _, game| match game.clocks.restore(saved) {
                true => Ok(()),
                false => Err(Error::other("a value is out of range; use another save")),
            },
        ),
        Part::new::<Random, _>(
            "random".into(),
            Pass::State,
            |game, _| Ok(Some((game.random.clone(), game.visual_random.clone()))),
            |streams, _, game| {
                (game.random, game.visual_random) = streams;
                Ok(())
            },
        ),
    ]);
}

/// A translation, a rotation and a scale.
type Parts = (Vec3, Quat, Vec3);

#[derive(Serialize, Deserialize)]
struct Place {
    now: Parts,
    /// Before the last step, for the frames that lie within it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    before: Option<Parts>,
}

fn take_place(game: &Context, entity: Entity) -> Result<Option<Place>> {
    let parts = |it: Transform| (it.translation, it.rotation, it.scale);
    let global = game.world.get::<&GlobalTransform>(entity).ok();
    Ok(game.world.get::<&Transform>(entity).ok().map(|now| Place {
        now: parts(*now),
        before: global.and_then(|global| global.swept_from(&now)).map(parts),
    }))
}

fn restore_place(place: Place, entity: Entity, game: &mut Context) -> Result<()> {
    let whole = |(translation, rotation, scale)| Transform { translation, rotation, scale };
    let (now, before) = (whole(place.now), whole(place.before.unwrap_or(place.now)));
    game.world.insert(entity, (now, GlobalTransform::swept(before, now))).map_err(Error::other)
}

#[derive(Serialize, Deserialize)]
struct SavedParent {
    #[serde(with = "super::entity")]
    entity: Entity,
    joint: Option<usize>,
}

fn take_parent(parent: &Parent) -> SavedParent {
    SavedParent { entity: parent.entity, joint: parent.joint }
}

/// A parent that cannot be found in a changed scene is best guessed at by the scene itself.
fn restore_parent(saved: SavedParent, entity: Entity, game: &mut Context) -> Result<()> {
    if saved.entity == Entity::DANGLING && game.world.satisfies::<&Parent>(entity) {
        return Ok(());
    }
    insert(Parent { entity: saved.entity, joint: saved.joint }, entity, game)
}

fn restore_model(saved: (Vec<usize>, bool), entity: Entity, game: &mut Context) -> Result<()> {
    match game.world.get::<&mut ModelInstance>(entity) {
        Ok(mut instance) => instance.restore(saved),
        Err(_) => log::warn!(
            "{entity:?} was saved with a model and is loaded without; see `App::rebuild_saved`"
        ),
    }
    Ok(())
}

fn restore_clips(saved: SavedClips, entity: Entity, game: &mut Context) -> Result<()> {
    let model = game.world.get::<&ModelInstance>(entity).ok().map(|it| it.model().clone());
    insert(ClipPlayer::restored(saved, model.as_deref()), entity, game)
}

fn restore_camera(priority: i32, entity: Entity, game: &mut Context) -> Result<()> {
    let camera = game.world.get::<&Camera>(entity).map(|it| *it).unwrap_or_default();
    insert(camera.with_priority(priority), entity, game)
}

#[derive(Serialize, Deserialize)]
struct SavedOrbit {
    target: Vec3,
    #[serde(with = "super::entity")]
    follows: Option<Entity>,
    yaw: f32,
    pitch: f32,
    distance: f32,
    /// How far walls have drawn it in, if it avoids them.
    #[serde(default)]
    drawn_in: Option<Vec2>,
    /// Where it last saw what it follows, which may be gone.
    #[serde(default)]
    last_anchor: DVec3,
}

fn take_orbit(orbit: &OrbitCamera) -> SavedOrbit {
    let OrbitCamera { target, follows, yaw, pitch, distance, last_anchor, .. } = *orbit;
    let drawn_in = orbit.avoids_walls.then_some(orbit.drawn_in);
    SavedOrbit { target, follows, yaw, pitch, distance, drawn_in, last_anchor }
}

fn restore_orbit(saved: SavedOrbit, entity: Entity, game: &mut Context) -> Result<()> {
    let SavedOrbit { target, follows, yaw, pitch, distance, drawn_in, last_anchor } = saved;
    let own = game.world.get::<&OrbitCamera>(entity).map(|it| OrbitCamera::clone(&it));
    let mut orbit =
        own.unwrap_or_else(|_| OrbitCamera::new(target, distance)).with_angles(yaw, pitch);
    (orbit.target, orbit.distance, orbit.last_anchor) = (target, distance, last_anchor);
    orbit.avoids_walls = drawn_in.is_some();
    orbit.drawn_in = drawn_in.unwrap_or_default().max(Vec2::ZERO).min(Vec2::ONE);
    orbit.last_drawn_in = orbit.drawn_in;
    if follows != Some(Entity::DANGLING) {
        orbit.follows = follows;
    }
    insert(orbit, entity, game)
}
