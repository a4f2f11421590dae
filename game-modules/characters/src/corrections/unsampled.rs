//! Keeps corrections from piling up on poses that nothing samples afresh.

use super::{FootIk, LookAt, Reach};
use crate::Character;
use bunraku::anim::Pose;
use bunraku::ecs::{Or, World};
use bunraku::prelude::*;
use std::{collections::HashMap, sync::Arc};

/// The corrected entities that have neither a [`Character`] nor a [`ClipPlayer`].
#[derive(Default)]
pub(super) struct Unsampled(HashMap<Entity, Record>);

struct Record {
    model: Arc<Model>,
    source: Pose,
    corrected: Pose,
}

type Corrected<'a> = Or<&'a FootIk, Or<&'a LookAt, &'a Reach>>;
type Sampled<'a> = Or<&'a Character, &'a ClipPlayer>;

impl Unsampled {
    /// Gives back the last frame's poses as they were, but for joints that the game has set since.
    pub(super) fn undo_corrections(&mut self, world: &World) {
        self.0.retain(|entity, record| {
            let instance = world.get::<&mut ModelInstance>(*entity).ok();
            let instance = instance.filter(|it| Arc::ptr_eq(it.model(), &record.model));
            let is_sampled = world.satisfies::<Sampled<'_>>(*entity);
            let Some(mut instance) = instance.filter(|_| !is_sampled) else { return false };
            let pose = instance.pose_mut();
            for joint in 0..pose.joint_count() {
                if pose.joint(joint) == record.corrected.joint(joint) {
                    pose.set_joint(joint, record.source.joint(joint));
                }
            }
            world.satisfies::<Corrected<'_>>(*entity)
        });
        let all = world.query::<(Entity, &ModelInstance)>();
        for (entity, instance) in &mut all.with::<Corrected<'_>>().without::<Sampled<'_>>() {
            let record = self.0.entry(entity).or_insert_with(|| Record {
                model: Arc::clone(instance.model()),
                source: instance.pose().clone(),
                corrected: instance.pose().clone(),
            });
            record.source.clone_from(instance.pose());
        }
    }

    pub(super) fn note_corrections(&mut self, world: &World) {
        for (entity, record) in &mut self.0 {
            if let Ok(instance) = world.get::<&ModelInstance>(*entity) {
                record.corrected.clone_from(instance.pose());
            }
        }
    }
}
