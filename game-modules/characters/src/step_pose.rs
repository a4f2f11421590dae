//! The pose that a graph gives in a game step. Unlike a drawn one, it does not depend on frames.

use crate::Character;
use bunraku::anim::Pose;
use bunraku::anim::graph::Scratch;
use bunraku::prelude::*;
use std::cell::RefCell;

thread_local! {
    static SCRATCH: RefCell<Option<Scratch>> = const { RefCell::new(None) };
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
