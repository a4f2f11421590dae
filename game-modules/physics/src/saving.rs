//! What a saved game holds of physics.
//!
//! The components say all that matters. Rapier's own state is kept beside them, so that a loaded
//! game goes on bit for bit, and is done without whenever it does not fit.

use crate::dynamics::{Cache, Dynamics};
use crate::geometry::{pose_of, quat, vec3};
use crate::{Platform, Prop, Space, Trigger, figures};
use bunraku::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct State {
    movers: Vec<LastPlace>,
    cache: Option<Cache>,
}

/// Where the last step left a collider, which its entity may have been moved from since.
#[derive(Serialize, Deserialize)]
struct LastPlace(#[serde(with = "bunraku::saving::entity")] Entity, Vec3, Quat);

pub(crate) fn register(app: &mut App) -> Result<()> {
    app.save_component::<Prop>("prop")?.save_component::<Platform>("platform")?;
    app.save_component::<Trigger>("trigger")?.save_state("physics", take, restore)?;
    Ok(())
}

fn take(game: &Context) -> Result<State> {
    let space = Space::of(game)?;
    let index = space.write();
    let movers = index.movers.iter().map(|(entity, mover)| (*entity, mover.motion[1]));
    let movers =
        movers.map(|(entity, it)| LastPlace(entity, vec3(it.translation), quat(it.rotation)));
    Ok(State { movers: movers.collect(), cache: game.single::<Dynamics>()?.to_cache()? })
}

fn restore(state: State, game: &mut Context) -> Result<()> {
    let space = Space::refreshed(game)?;
    let mut index = space.write();
    let poses = state.movers.into_iter().map(|LastPlace(entity, translation, rotation)| {
        (entity, pose_of(&Transform::from_translation(translation).with_rotation(rotation)))
    });
    index.put(&poses.filter(|(_, pose)| pose.is_finite()).collect())?;
    figures::gather(game, &mut index.figures);
    let cache = state.cache.filter(|_| game.saves.is_scene_unchanged());
    *game.single_mut::<Dynamics>()? = cache.and_then(|it| it.open(&index)).unwrap_or_default();
    Ok(())
}
