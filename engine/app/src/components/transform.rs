//! From each entity's own [`Transform`] to its place in the picture.

use crate::{Context, Error, ModelInstance, Result, System};
use bunraku_anim::Transform;
use glam::{DAffine3, DVec3, Quat};
use hecs::{Entity, Satisfies, ViewBorrow, Without, World};

/// A longer chain of parents than this is taken for a cycle.
pub(super) const MAX_DEPTH: usize = 1024;

/// Makes an entity's [`Transform`] relative to another entity, or to a joint of its model.
/// The child is despawned with its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parent {
    /// The entity that carries this one.
    pub entity: Entity,
    /// The joint of that entity's [`ModelInstance`], or `None` for its origin.
    pub joint: Option<usize>,
}

impl Parent {
    /// Follows an entity.
    pub fn new(entity: Entity) -> Self {
        Self { entity, joint: None }
    }

    /// Follows a joint of an entity's model.
    pub fn joint(entity: Entity, joint: usize) -> Self {
        Self { entity, joint: Some(joint) }
    }
}

/// Marks scenery, which the game steps pass over at no cost. If it is moved, it jumps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stationary;

/// Where an entity is in the picture: between its last two game steps, and after its parents.
/// The engine adds it to every entity that has a [`Transform`].
#[derive(Clone, Copy, Debug)]
pub struct GlobalTransform {
    pub(crate) world: DAffine3,
    /// Relative to the parent, at the same instant.
    pub(crate) local: DAffine3,
    /// The entity's transform before and after the last step.
    before: Transform,
    after: Transform,
    is_teleported: bool,
}

impl GlobalTransform {
    /// From the entity's space to the world's.
    pub fn affine(&self) -> DAffine3 {
        self.world
    }

    /// The entity's origin.
    pub fn position(&self) -> DVec3 {
        self.world.translation
    }

    /// The entity's orientation.
    pub fn rotation(&self) -> Quat {
        self.world.to_scale_rotation_translation().1.as_quat().normalize()
    }

    /// Moves and turns the entity along its own axes in this frame's picture alone, as a camera's
    /// shake does. Call it in [`Stage::Camera`](crate::Stage::Camera) or [`Stage::Pose`](crate::Stage::Pose).
    pub fn nudge(&mut self, offset: Transform) {
        let offset = offset.to_affine().as_daffine3();
        self.local *= offset;
        self.world *= offset;
    }

    /// Shows this step's motion as a jump instead of a sweep. A change outside the game steps is
    /// always a jump.
    pub fn teleport(&mut self) {
        self.is_teleported = true;
    }

    /// Whether [`Self::teleport`] was called in this step.
    pub fn is_teleported(&self) -> bool {
        self.is_teleported
    }

    /// Where the last step swept an entity from that is at `now`, if it did.
    pub(crate) fn swept_from(&self, now: &Transform) -> Option<Transform> {
        (!self.is_teleported && *now == self.after && self.before != *now).then_some(self.before)
    }

    /// As after a step from `before` to `after`.
    pub(crate) fn swept(before: Transform, after: Transform) -> Self {
        Self { before, ..Self::new(after) }
    }

    fn new(transform: Transform) -> Self {
        let local = between(&transform, &transform, 1.0);
        Self { world: local, local, before: transform, after: transform, is_teleported: false }
    }
}

/// Despawns orphans and completes new entities. It runs between all stages, so that the layout of
/// the world does not depend on when frames fall.
pub(crate) fn tidy(world: &mut World) {
    loop {
        let is_orphan =
            |(child, parent): (Entity, &Parent)| (!world.contains(parent.entity)).then_some(child);
        let orphans: Vec<_> =
            world.query::<(Entity, &Parent)>().iter().filter_map(is_orphan).collect();
        if orphans.is_empty() {
            break;
        }
        orphans.into_iter().for_each(|orphan| drop(world.despawn(orphan)));
    }
    let new = world.query_mut::<Without<(Entity, &Transform), &GlobalTransform>>().into_iter();
    let new: Vec<_> = new.map(|(entity, transform)| (entity, *transform)).collect();
    for (entity, transform) in new {
        world.insert_one(entity, GlobalTransform::new(transform)).ok();
    }
}

type Placed<'a> = (&'a Transform, &'a mut GlobalTransform);

pub(crate) fn begin_step(world: &mut World) {
    for (transform, global) in world.query_mut::<Without<Placed<'_>, &Stationary>>() {
        global.before = *transform;
        global.is_teleported = false;
    }
}

pub(crate) fn end_step(world: &mut World) {
    for (transform, global) in world.query_mut::<Without<Placed<'_>, &Stationary>>() {
        global.after = *transform;
    }
}

pub(super) fn interpolate_system() -> System {
    let interpolate = |game: &Context| {
        let fraction = game.clocks.step_fraction();
        let mut placed = game.world.query::<(Placed<'_>, Satisfies<&Stationary>)>();
        for ((transform, global), is_stationary) in &mut placed {
            let has_swept = !is_stationary && !global.is_teleported && *transform == global.after;
            global.local =
                between(if has_swept { &global.before } else { transform }, transform, fraction);
            global.world = global.local;
        }
    };
    System::new("interpolate transforms", interpolate)
        .reads::<Transform>()
        .writes::<GlobalTransform>()
}

fn between(from: &Transform, to: &Transform, fraction: f32) -> DAffine3 {
    let is_at_end = fraction == 1.0 || from == to;
    let mixed = if is_at_end { *to } else { from.lerp(*to, fraction) };
    let travel = to.translation.as_dvec3() - from.translation.as_dvec3();
    let translation = to.translation.as_dvec3() - travel * f64::from(1.0 - fraction);
    DAffine3 { translation, ..mixed.to_affine().as_daffine3() }
}

pub(super) fn attach_system() -> System {
    let mut placed = Vec::new();
    System::exclusive("attach children", move |game| {
        {
            let links = game.world.view::<Link<'_>>();
            for (child, _, _) in &mut game.world.query::<(Entity, &Parent, &GlobalTransform)>() {
                placed.push((child, world_transform(&links, child)?));
            }
        }
        let mut globals = game.world.view_mut::<&mut GlobalTransform>();
        for (child, transform) in placed.drain(..) {
            if let Some(global) = globals.get_mut(child) {
                global.world = transform;
            }
        }
        Ok(())
    })
}

pub(super) type Link<'a> = (&'a GlobalTransform, Option<&'a Parent>, Option<&'a ModelInstance>);

/// Walks up from `entity`. A parent without a transform stands at the origin.
pub(super) fn world_transform(
    links: &ViewBorrow<'_, Link<'_>>,
    entity: Entity,
) -> Result<DAffine3> {
    let (mut transform, mut next) = (DAffine3::IDENTITY, Parent::new(entity));
    for _ in 0..MAX_DEPTH {
        let Some((global, parent, model)) = links.get(next.entity) else { return Ok(transform) };
        if let Some(joint) = next.joint {
            let missing = || {
                Error::other(format!(
                    "{entity:?} hangs on joint {joint} of {:?}, which has no such joint; find one with `Skeleton::find`",
                    next.entity
                ))
            };
            transform = model
                .and_then(|model| model.joint_transform(joint))
                .ok_or_else(missing)?
                .as_daffine3()
                * transform;
        }
        transform = global.local * transform;
        let Some(parent) = parent else { return Ok(transform) };
        next = *parent;
    }
    Err(Error::other(format!("the parents of {entity:?} form a cycle; remove one `Parent`")))
}
