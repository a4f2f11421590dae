//! How deep a body may be in each solid. One that something has moved into is not thrown out,
//! which could put it through a wall; it only goes no deeper.

use crate::obstacles::{Capsule, Contact, Mobility, Obstacles};

/// The metres that the capsule keeps from obstacles.
pub(super) const SKIN: f32 = 0.002;
/// Nearer than this, it touches.
const TOUCH: f32 = SKIN / 2.0;
/// Further solids that it is in hold it fast.
const MOST_OVERLAPS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Overlaps {
    /// The deepest contact with each solid that it may stay in.
    allowed: [Option<Contact>; MOST_OVERLAPS],
    /// It passes through whatever is looser.
    loosest: Mobility,
}

impl Overlaps {
    pub(super) const NONE: Self = Self { allowed: [None; _], loosest: Mobility::Loose };

    /// Allows the capsule's present overlaps with all that is looser than `loosest`, and gives its
    /// deepest contact with the rest.
    pub(super) fn survey(
        obstacles: &dyn Obstacles,
        capsule: Capsule,
        loosest: Mobility,
    ) -> (Self, Option<Contact>) {
        let (mut overlaps, mut deepest) = (Self::NONE, None::<Contact>);
        obstacles.contacts(capsule, SKIN, &mut |contact| {
            let is_its_own = |it: &&mut Option<Contact>| it.is_none_or(|it| is_same(it, contact));
            let record = match contact.mobility > loosest {
                true => overlaps.allowed.iter_mut().find(is_its_own),
                false => Some(&mut deepest),
            };
            let is_deeper = |it: &&mut Option<Contact>| contact.distance < least(**it);
            record.filter(is_deeper).into_iter().for_each(|record| *record = Some(contact));
        });
        (overlaps, deepest)
    }

    /// Also allows any overlap with all that is looser than `loosest`.
    pub(super) fn up_to(self, loosest: Mobility) -> Self {
        Self { loosest, ..self }
    }

    pub(super) fn depth_in_platforms(&self) -> f32 {
        let platforms = self.allowed.iter().flatten().filter(|it| it.mobility < Mobility::Loose);
        platforms.fold(0.0, |depth, contact| depth.max(-contact.distance))
    }

    /// The contact that is farthest beyond what is allowed, with its distance counted from there.
    pub(super) fn deepest(&self, obstacles: &dyn Obstacles, capsule: Capsule) -> Option<Contact> {
        let mut deepest: Option<Contact> = None;
        obstacles.contacts(capsule, SKIN, &mut |contact| {
            let least = least(self.allowed.into_iter().flatten().find(|it| is_same(*it, contact)));
            let distance = contact.distance + (TOUCH - least);
            let counts = contact.mobility <= self.loosest && contact.distance < least;
            if counts && deepest.is_none_or(|it| distance < it.distance) {
                deepest = Some(Contact { distance, ..contact });
            }
        });
        deepest
    }
}

fn is_same(one: Contact, other: Contact) -> bool {
    (one.mobility, one.solid) == (other.mobility, other.solid)
}

fn least(known: Option<Contact>) -> f32 {
    known.map_or(TOUCH, |contact| contact.distance)
}
