//! Members that are entities. An entity tells its crowd of each change, so none is ever scanned.

use crate::{Crowd, CrowdError, Member, MemberId};
use bunraku::{
    ecs::{Without, World},
    prelude::*,
};
use parking_lot::Mutex;
use std::{collections::HashMap, sync::Arc};

type Edit = Box<dyn FnOnce(&mut Member) + Send + Sync>;
/// With no edit, the member is to be removed.
type Inbox = Arc<Mutex<Vec<(MemberId, Option<Edit>)>>>;

/// Makes its entity a member of a crowd, until it is removed or the entity is despawned.
///
/// The member joins, changes and leaves before the crowd's next step, or in the next tick of a
/// pause. The entity needs no `Transform`: ask [`Crowd::position`].
pub struct InCrowd {
    crowd: Entity,
    state: State,
}

enum State {
    Joining(Member),
    Joined(MemberId, Inbox),
}

/// Marks the entities whose [`InCrowd`] has been seen.
struct Seen;

/// What a crowd knows of its entities.
#[derive(Default)]
pub(crate) struct Entities {
    inbox: Inbox,
    by_member: HashMap<MemberId, Entity>,
    has_warned: bool,
}

impl Entities {
    /// One entity's bad number must not end the game. The first of a crowd is named.
    fn forgive(&mut self, entity: Option<Entity>, error: CrowdError) -> Result<(), CrowdError> {
        if !matches!(error, CrowdError::OutOfRange { .. }) {
            return Err(error);
        }
        if let Some(entity) = entity.filter(|_| !self.has_warned) {
            log::warn!("{entity:?}: {error}. Its crowd ignores this, and any more of the kind");
            self.has_warned = true;
        }
        Ok(())
    }
}

impl InCrowd {
    /// `crowd` is the entity that has the [`Crowd`].
    pub fn new(crowd: Entity, member: Member) -> Self {
        Self { crowd, state: State::Joining(member) }
    }

    /// The entity that has the [`Crowd`].
    pub fn crowd(&self) -> Entity {
        self.crowd
    }

    /// Its member, once that has joined.
    pub fn member(&self) -> Option<MemberId> {
        match self.state {
            State::Joining(_) => None,
            State::Joined(id, _) => Some(id),
        }
    }

    /// As [`Crowd::change`]. A change with a NaN or a number out of range is left out, and a member
    /// that has one does not join until it is mended. The first in a crowd gives a warning.
    pub fn change(&mut self, edit: impl FnOnce(&mut Member) + Send + Sync + 'static) {
        match &mut self.state {
            State::Joining(member) => edit(member),
            State::Joined(id, inbox) => inbox.lock().push((*id, Some(Box::new(edit)))),
        }
    }
}

impl Drop for InCrowd {
    fn drop(&mut self) {
        if let State::Joined(id, inbox) = &self.state {
            inbox.lock().push((*id, None));
        }
    }
}

impl std::fmt::Debug for InCrowd {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "InCrowd({:?}, {:?})", self.crowd, self.member())
    }
}

impl Crowd {
    /// The entity whose [`InCrowd`] made this member.
    pub fn entity(&self, id: MemberId) -> Option<Entity> {
        self.entities.by_member.get(&id).copied().filter(|_| self.contains(id))
    }
}

pub(crate) fn apply(world: &mut World) -> Result<()> {
    let mut left = Vec::new();
    for crowd in world.query_mut::<&mut Crowd>() {
        let mut messages = std::mem::take(&mut *crowd.entities.inbox.lock());
        // Threads post in any order.
        messages.sort_by_key(|(id, _)| *id);
        for (id, edit) in messages {
            match edit {
                Some(edit) if crowd.contains(id) => {
                    if let Err(error) = crowd.change(id, edit) {
                        let entity = crowd.entity(id);
                        crowd.entities.forgive(entity, error)?;
                    }
                }
                Some(_) => {}
                None => {
                    left.extend(crowd.entities.by_member.remove(&id));
                    crowd.remove(id).ok();
                }
            }
        }
    }
    for entity in left {
        world.remove_one::<Seen>(entity).ok();
    }

    let mut joined = Vec::new();
    for (entity, in_crowd) in &mut world.query::<Without<(Entity, &mut InCrowd), &Seen>>() {
        let mut crowd = world.get::<&mut Crowd>(in_crowd.crowd).map_err(|_| {
            Error::other(format!(
                "{entity:?} is `InCrowd` of {:?}, which has no `Crowd`; spawn the crowd first",
                in_crowd.crowd
            ))
        })?;
        let id = match in_crowd.state {
            State::Joined(id, _) => id,
            State::Joining(member) => match crowd.spawn(member) {
                Ok(id) => id,
                Err(error) => {
                    crowd.entities.forgive(Some(entity), error)?;
                    continue;
                }
            },
        };
        in_crowd.state = State::Joined(id, Arc::clone(&crowd.entities.inbox));
        crowd.entities.by_member.insert(id, entity);
        joined.push(entity);
    }
    for entity in joined {
        world.insert_one(entity, Seen).ok();
    }
    Ok(())
}
