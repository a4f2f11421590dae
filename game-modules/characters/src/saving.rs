//! Puts characters into saved games.

use crate::{Character, CharacterSnapshot, Controller, Ragdoll};
use bunraku::anim::director::{Director, DirectorSnapshot};
use bunraku::anim::ragdoll::{self, RagdollSnapshot};
use bunraku::ecs::Component;
use bunraku::prelude::*;

pub(crate) fn register(app: &mut App) -> Result<()> {
    app.save_component::<Controller>("controller")?;
    app.save_component_as("character", Character::snapshot, restore_character)?;
    app.save_component_as("director", Director::snapshot, restore_director)?;
    app.save_component_as("ragdoll", |it: &Ragdoll| it.snapshot(), restore_ragdoll)?;
    Ok(())
}

fn restore_character(saved: CharacterSnapshot, entity: Entity, game: &mut Context) -> Result<()> {
    existing::<Character>(game, entity)?.restore(&saved)
}

fn restore_director(saved: DirectorSnapshot, entity: Entity, game: &mut Context) -> Result<()> {
    Ok(existing::<Director>(game, entity)?.restore(&saved)?)
}

fn restore_ragdoll(saved: RagdollSnapshot, entity: Entity, game: &mut Context) -> Result<()> {
    let rig = existing::<ModelInstance>(game, entity)?.model().ragdoll_rig();
    let body = ragdoll::Ragdoll::restored(rig.map_err(Error::other)?.into(), &saved);
    let doll = Ragdoll::long_fallen(body.map_err(Error::other)?);
    game.world.insert_one(entity, doll).map_err(Error::other)
}

fn existing<T: Component>(game: &mut Context, entity: Entity) -> Result<&mut T> {
    game.world.query_one_mut::<&mut T>(entity).map_err(|_| {
        let name = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        Error::other(format!("it has no `{name}`; give it one in `App::rebuild_saved`"))
    })
}
