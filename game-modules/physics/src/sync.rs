//! Keeps the space in step with the entities, without looking at the fixed ones.

use crate::dynamics::Dynamics;
use crate::geometry::pose_of;
use crate::role::{Role, Unfixed};
use crate::space::Index;
use crate::{Collider, Space, place, riders};
use bunraku::ecs::{With, Without, World};
use bunraku::{Stationary, prelude::*};
use parking_lot::Mutex;
use std::sync::Arc;

/// A move of more metres than this in a step is a jump, which carries and pushes nothing.
pub(crate) const LONGEST_MOVE: f32 = 2.0;

/// The entities whose colliders must be taken out of the space, and placed anew if they have one.
pub(crate) type Stale = Arc<Mutex<Vec<Entity>>>;

/// Marks an entity whose collider is in the space.
struct Placed;

/// Reports its collider's entity when it is dropped: despawned, removed or replaced.
#[derive(Default)]
pub(crate) struct Ticket(Option<(Entity, Stale)>);

impl Ticket {
    fn issue(&mut self, entity: Entity, stale: &Stale) {
        if !self.0.as_ref().is_some_and(|it| it.0 == entity && Arc::ptr_eq(&it.1, stale)) {
            *self = Self(Some((entity, Arc::clone(stale))));
        }
    }
}

/// A copy of a collider is not in the space.
impl Clone for Ticket {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if let Some((entity, stale)) = &self.0 {
            stale.lock().push(*entity);
        }
    }
}

/// Takes out the colliders that are gone or have changed, and puts in the new ones.
pub(crate) fn place_colliders(game: &mut Context) -> Result<()> {
    let space = Space::of(game)?;
    let mut index = space.write();
    for entity in stale(&game.world, &index) {
        if game.world.remove_one::<Placed>(entity).is_ok() && !index.movers.contains_key(&entity) {
            game.world.remove_one::<Stationary>(entity).ok();
        }
        riders::wake_ragdolls_on(&game.world, &index, entity);
        game.single_mut::<Dynamics>()?.remove(entity);
        index.remove(entity);
    }
    let new = game.world.query_mut::<Without<With<Entity, &Collider>, &Placed>>();
    let mut new: Vec<_> = new.into_iter().collect();
    new.sort_unstable();
    let placed = new.into_iter().try_for_each(|entity| add(&mut game.world, &mut index, entity));
    index.file_new_pieces();
    placed
}

fn stale(world: &World, index: &Index) -> Vec<Entity> {
    let mut stale = std::mem::take(&mut *index.stale.lock());
    stale.extend(&mut world.query::<Without<With<Entity, &Placed>, &Collider>>());
    stale.extend(&mut world.query::<With<Entity, (&Placed, &Stationary, Unfixed<'_>)>>());
    let changed = index.movers.iter().filter(|(entity, it)| Role::of(world, **entity) != it.role);
    stale.extend(changed.map(|(entity, _)| *entity));
    stale.sort_unstable();
    stale.dedup();
    stale
}

fn add(world: &mut World, index: &mut Index, entity: Entity) -> Result<()> {
    let (role, place) = (Role::of(world, entity), place::checked(world, entity)?);
    let collider = world.query_one_mut::<&mut Collider>(entity).map_err(Error::other)?;
    if matches!(role, Role::Prop | Role::Trigger) && !collider.parts.iter().all(|it| it.is_convex())
    {
        return Err(Error::other(format!(
            "{entity:?} is a `{role:?}` of triangles, which have no inside; give it a box or a hull"
        )));
    }
    collider.ticket.issue(entity, &index.stale);
    index.add(entity, role, collider, &place);
    if role == Role::Fixed {
        return world.insert(entity, (Placed, Stationary)).map_err(Error::other);
    }
    world.remove_one::<Stationary>(entity).ok();
    world.insert_one(entity, Placed).map_err(Error::other)
}

/// Moves the colliders of some roles to where their entities are.
pub(crate) fn follow(world: &World, index: &mut Index, is_meant: fn(Role) -> bool) -> Result<()> {
    index.move_each(|entity, mover| {
        if !is_meant(mover.role) {
            return Ok(None);
        }
        let place = place::checked(world, entity)?;
        let (before, now) = (mover.motion[1], pose_of(&place));
        let is_jump = before.translation.distance(now.translation) > LONGEST_MOVE;
        Ok(Some(([if is_jump { now } else { before }, now], place.scale)))
    })
}
