//! Moves instances, with their players and children, onto an edited model.

use super::Reload;
use crate::{ClipPlayer, Context, Error, ModelInstance, Parent, Result};
use bunraku_assets::Model;
use hecs::Entity;
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

/// A model that is about to be replaced.
#[non_exhaustive]
pub struct ModelChange<'a> {
    /// What the entities show now.
    pub old: &'a Arc<Model>,
    /// What they will show.
    pub new: &'a Arc<Model>,
    /// The entities.
    pub entities: &'a [Entity],
}

impl ModelChange<'_> {
    /// An error about the model's file. `problem` should include the repair.
    pub fn refusal(&self, problem: impl std::fmt::Display) -> Error {
        refusal(self.old, problem.to_string())
    }
}

/// Prepares a module's own components for a changed model, or refuses the change. What it returns
/// runs once the model has been replaced, if nobody refused.
pub type ModelFollower = fn(&Context, &ModelChange<'_>) -> Result<Box<dyn FnOnce(&mut Context)>>;

pub(super) struct Models;

impl Reload for Models {
    type Asset = Model;
    type Fresh = Arc<Model>;

    const KIND: &'static str = "model";

    fn find(&self, game: &Context, found: &mut dyn FnMut(&Arc<Model>)) {
        game.world.query::<&ModelInstance>().iter().for_each(|it| found(it.model()));
    }

    fn files(&self, model: &Model) -> Vec<PathBuf> {
        model.files().map(Path::to_owned).collect()
    }

    fn read(&self, old: &Model) -> Result<Arc<Model>> {
        let new = old.read_again()?;
        let warnings = new.warnings().iter().filter(|it| !old.warnings().contains(it));
        for warning in warnings {
            // A first load makes do without a side file, but here the last good one is at hand.
            let stand_in = warning
                .rsplit_once(" (")
                .filter(|(_, end)| end.ends_with("stands in)") || end.ends_with("stand in)"));
            if let Some((problem, _)) = stand_in {
                return Err(refusal(old, problem.into()));
            }
            log::warn!("{}: {warning}", new.name());
        }
        Ok(Arc::new(new))
    }

    fn replace(&self, game: &mut Context, old: &Arc<Model>, new: &Arc<Model>) -> Result<()> {
        let instances = game.world.query_mut::<(Entity, &ModelInstance)>().into_iter();
        let entities = instances.filter(|(_, it)| Arc::ptr_eq(it.model(), old));
        let entities: Vec<Entity> = entities.map(|(entity, _)| entity).collect();
        let change = ModelChange { old, new, entities: &entities };
        // Whoever else holds the model may hold poses or joint indices of it too.
        if !new.has_joints_of(old) && Arc::strong_count(old) > entities.len() + 1 {
            let problem = "its joints changed, and the game has kept the old ones; start it again";
            return Err(change.refusal(problem));
        }
        let children = moved_children(game, &change)?;
        let followers = game.assets.reloads().model_followers.clone();
        let prepared = followers.iter().map(|follower| follower(game, &change));
        let prepared = prepared.collect::<Result<Vec<_>>>()?;

        for &entity in &entities {
            let shown =
                game.world.query_one_mut::<(&mut ModelInstance, Option<&mut ClipPlayer>)>(entity);
            let (instance, player) = shown.map_err(Error::other)?;
            instance.move_to(new);
            player.into_iter().for_each(|player| player.move_to(old, new));
        }
        for (child, parent) in children {
            game.world.insert_one(child, parent).map_err(Error::other)?;
        }
        game.assets.replace_model(old, new);
        prepared.into_iter().for_each(|finish| finish(game));
        Ok(())
    }
}

/// Finds by name the joints that other entities hang on.
fn moved_children(game: &Context, change: &ModelChange<'_>) -> Result<Vec<(Entity, Parent)>> {
    let mut moved = Vec::new();
    if change.new.has_joints_of(change.old) {
        return Ok(moved);
    }
    let (old, carriers) = (change.old.skeleton(), HashSet::<_>::from_iter(change.entities));
    for (child, parent) in &mut game.world.query::<(Entity, &Parent)>() {
        let joint = parent.joint.filter(|it| *it < old.joint_count());
        if let Some(joint) = joint.filter(|_| carriers.contains(&parent.entity)) {
            let name = old.name(joint);
            let joint = change.new.skeleton().find(name).ok_or_else(|| {
                change.refusal(format!("an entity hangs on the joint {name:?}; put that back"))
            })?;
            moved.push((child, Parent::joint(parent.entity, joint)));
        }
    }
    Ok(moved)
}

fn refusal(model: &Model, problem: String) -> Error {
    Error::File { path: model.files().next().unwrap_or(Path::new(model.name())).into(), problem }
}
