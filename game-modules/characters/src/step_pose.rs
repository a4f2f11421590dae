//! The pose that a graph gives in a game step. Unlike a drawn one, it does not depend on frames.

use crate::{Character, Fit, Ragdoll};
use bunraku::anim::graph::Scratch;
use bunraku::anim::{Pose, Skeleton};
use bunraku::{ecs::EntityRef, math::Affine3A, prelude::*};
use std::cell::RefCell;

thread_local! {
    static SCRATCH: RefCell<Option<Scratch>> = const { RefCell::new(None) };
    static POSE: RefCell<Option<Pose>> = const { RefCell::new(None) };
}

/// Replaces `joints` with the transform from each joint of an entity's model to the model's space,
/// at the end of the last step. Gameplay may read these, as they are the same at any frame rate.
///
/// They come from its [`Ragdoll`], [`Character`] or [`ClipPlayer`], with no IK or springs, or else
/// from the pose that the model holds. With no [`ModelInstance`] there are none.
pub fn step_joints(entity: EntityRef<'_>, joints: &mut Vec<Affine3A>) {
    joints.clear();
    with_step_pose(entity, |skeleton, pose| {
        for joint in 0..skeleton.joint_count() {
            let own = pose.joint(joint).to_affine();
            joints.push(skeleton.parent(joint).map_or(own, |parent| joints[parent] * own));
        }
    });
}

/// One of the [`step_joints`], for which only the joints above it are chained.
pub fn step_joint(entity: EntityRef<'_>, joint: usize) -> Option<Affine3A> {
    with_step_pose(entity, |skeleton, pose| {
        (joint < skeleton.joint_count()).then(|| chained(skeleton, pose, joint))
    })?
}

/// It multiplies from the root down, and so rounds as [`step_joints`] does.
fn chained(skeleton: &Skeleton, pose: &Pose, joint: usize) -> Affine3A {
    let own = pose.joint(joint).to_affine();
    skeleton.parent(joint).map_or(own, |parent| chained(skeleton, pose, parent) * own)
}

fn with_step_pose<T>(entity: EntityRef<'_>, read: impl FnOnce(&Skeleton, &Pose) -> T) -> Option<T> {
    let instance = entity.get::<&ModelInstance>()?;
    let skeleton = instance.model().skeleton();
    POSE.with_borrow_mut(|pose| {
        let pose = pose.get_or_insert_with(|| instance.pose().clone());
        pose.clone_from(instance.pose());
        let doll = entity.get::<&Ragdoll>().filter(|it| it.joint_count() == pose.joint_count());
        let (character, player) = (entity.get::<&Character>(), entity.get::<&ClipPlayer>());
        if let Some((doll, place)) = doll.zip(entity.get::<&Transform>()) {
            doll.write_pose(1.0, place.to_affine(), pose);
        } else if character.is_some() || player.is_some() {
            match player.filter(|_| character.is_none()) {
                Some(player) => player.write_step_pose(instance.model(), pose),
                None => sample(character.as_deref(), &instance, 1.0, pose),
            }
            entity.get::<&Fit>().inspect(|fit| fit.raise(skeleton, pose));
        }
        Some(read(skeleton, pose))
    })
}

/// Writes the pose at `fraction` of the last step, with no IK. With no graph, that is the
/// instance's own pose.
pub(crate) fn sample(
    character: Option<&Character>,
    instance: &ModelInstance,
    fraction: f32,
    pose: &mut Pose,
) {
    let Some(character) = character else { return pose.clone_from(instance.pose()) };
    SCRATCH.with_borrow_mut(|scratch| {
        let scratch = scratch.get_or_insert_with(|| Scratch::new(instance.model().skeleton()));
        character.animator().sample(fraction, scratch, pose);
    });
}
