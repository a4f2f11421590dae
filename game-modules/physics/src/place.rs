//! Where an entity is at the end of a game step, whatever the frames have shown.

use bunraku::{ecs::World, math::Affine3A, prelude::*};
use bunraku_characters::step_joints;
use std::cell::RefCell;
use std::iter::successors;

/// A longer chain of parents than this is a cycle, which the engine reports.
const MAX_DEPTH: usize = 1024;
/// In metres.
const FARTHEST: f32 = 1e9;

thread_local! {
    static JOINTS: RefCell<Vec<Affine3A>> = const { RefCell::new(Vec::new()) };
}

/// The entity's parent, that one's parent, and so on.
pub(crate) fn carriers(world: &World, entity: Entity) -> impl Iterator<Item = Parent> {
    let parent = |entity| world.get::<&Parent>(entity).ok().map(|parent| *parent);
    successors(parent(entity), move |link| parent(link.entity)).take(MAX_DEPTH)
}

/// Lends the transforms from the joints of the entity's model to that model's space.
pub(crate) fn with_joints<T>(
    world: &World,
    entity: Entity,
    read: impl FnOnce(&[Affine3A]) -> T,
) -> T {
    JOINTS.with_borrow_mut(|joints| {
        joints.clear();
        world.entity(entity).into_iter().for_each(|entity| step_joints(entity, joints));
        read(joints)
    })
}

/// From the entity's space to the world's.
pub(crate) fn of(world: &World, entity: Entity) -> Transform {
    let own = |entity| world.get::<&Transform>(entity).map_or(Transform::IDENTITY, |it| *it);
    if !world.satisfies::<&Parent>(entity) {
        return own(entity);
    }
    let place = carriers(world, entity).fold(own(entity).to_affine(), |below, link| {
        let joint = |joint| with_joints(world, link.entity, |joints| joints.get(joint).copied());
        own(link.entity).to_affine() * link.joint.and_then(joint).unwrap_or_default() * below
    });
    // Rounded to 12 bits, so that noise does not read as a change of size.
    let steady = |scale: f32| f32::from_bits(scale.to_bits().wrapping_add(0x400) & !0x7ff);
    let place = Transform::from_affine(place);
    place.with_scale(place.scale.map(steady))
}

/// The same, for an entity whose collider is to go there.
pub(crate) fn checked(world: &World, entity: Entity) -> Result<Transform> {
    let place = of(world, entity);
    let is_near = place.translation.length() < FARTHEST && place.scale.length() < FARTHEST;
    if is_near && place.rotation.length().is_normal() {
        return Ok(place);
    }
    Err(Error::other(format!(
        "the collider of {entity:?} is at {place:?}; give finite numbers and a rotation"
    )))
}
