//! Spawns the people, who all share one model and one repertoire.

use super::order::Order;
use super::routine::{Routine, Script};
use bunraku::anim::director::{Director, Repertoire};
use bunraku::anim::humanoid::Bone;
use bunraku::anim::ragdoll::RagdollRig;
use bunraku::prelude::*;
use bunraku_characters::{Character, Controller, FootIk, JointKey, LookAt, Target};
use bunraku_figure::SWIM_DEPTH;
use std::sync::Arc;

pub(super) struct Cast {
    model: Arc<Model>,
    repertoire: Arc<Repertoire>,
    foot_ik: FootIk,
    rig: Arc<RagdollRig>,
}

/// What its entity falls as.
pub(super) struct Ragdolls(pub Arc<RagdollRig>);

impl Cast {
    pub(super) fn new() -> Result<Self> {
        let model = Arc::new(bunraku_figure::model_with(crate::figure::ARMOURY)?);
        Ok(Self {
            repertoire: Repertoire::probe(model.skeleton(), model.clips())?,
            foot_ik: FootIk::new(&model)?,
            rig: Arc::new(model.ragdoll_rig().map_err(Error::other)?),
            model,
        })
    }

    /// A directed figure with empty hands, and no place yet.
    pub(super) fn figure(&self, game: &mut Context) -> Result<Entity> {
        let director = Director::new(Arc::clone(&self.repertoire));
        let character = Character::from(director.animator(game.random.bits()));
        let body = ModelInstance::new(Arc::clone(&self.model));
        let entity = game.world.spawn((body, character, director));
        Order::Hold(&[]).give(game, entity)?;
        Ok(entity)
    }

    /// A figure on its own feet, at X and Z and with a yaw.
    pub(super) fn walker(
        &self,
        game: &mut Context,
        (x, z, yaw): (f32, f32, f32),
    ) -> Result<Entity> {
        let mut controller = Controller::new(Vec3::new(x, 0.0, z));
        controller.set_yaw(yaw);
        controller.tuning.swim_depth = SWIM_DEPTH;
        let place = Transform::from_xyz(x, 0.0, z).with_rotation(controller.rotation());
        let parts = (place, controller, self.foot_ik.clone(), Ragdolls(Arc::clone(&self.rig)));
        let entity = self.figure(game)?;
        game.world.insert(entity, parts).map_err(Error::other)?;
        Ok(entity)
    }

    pub(super) fn perform(&self, game: &mut Context, script: &Script) -> Result<Entity> {
        let entity = self.walker(game, script.start)?;
        game.world.insert_one(entity, Routine::new(script.steps)).map_err(Error::other)?;
        Ok(entity)
    }

    /// Makes one figure keep its eyes on another's head.
    pub(super) fn watch(&self, game: &mut Context, watcher: Entity, watched: Entity) -> Result<()> {
        let head = Target::Joint(watched, Bone::Head.index_in(&self.model)?);
        game.world.insert_one(watcher, LookAt::new(&self.model, head)?).map_err(Error::other)
    }
}
