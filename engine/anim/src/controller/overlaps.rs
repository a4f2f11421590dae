//! How deep a body may be in each kind of solid. One that something has moved into is not thrown
//! out, which could put it through a wall; it only goes no deeper.

use crate::obstacles::{Capsule, Contact, Mobility, Obstacles};

/// The metres that the capsule keeps from obstacles.
pub(super) const SKIN: f32 = 0.002;
/// Nearer than this, it touches.
const TOUCH: f32 = SKIN / 2.0;

/// For each [`Mobility`], the least distance that is allowed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overlaps([f32; Mobility::Loose as usize + 1]);

impl Overlaps {
    pub(super) const NONE: Self = Self([TOUCH; _]);

    /// Allows the capsule's present overlaps with all that is looser than `loosest`, and gives its
    /// deepest contact with the rest.
    pub(super) fn survey(
        obstacles: &dyn Obstacles,
        capsule: Capsule,
        loosest: Mobility,
    ) -> (Self, Option<Contact>) {
        let (mut overlaps, mut deepest) = (Self::NONE, None::<Contact>);
        obstacles.contacts(capsule, SKIN, &mut |contact| {
            if contact.mobility > loosest {
                let least = &mut overlaps.0[contact.mobility as usize];
                *least = least.min(contact.distance);
            } else if contact.distance < deepest.map_or(TOUCH, |it| it.distance) {
                deepest = Some(contact);
            }
        });
        (overlaps, deepest)
    }

    /// Also allows any overlap with all that is looser than `loosest`.
    pub(super) fn up_to(mut self, loosest: Mobility) -> Self {
        self.0[loosest as usize + 1..].fill(f32::NEG_INFINITY);
        self
    }

    pub(super) fn depth_in_platforms(&self) -> f32 {
        -self.0[Mobility::Parked as usize].min(self.0[Mobility::Moving as usize])
    }

    /// The contact that is farthest beyond what is allowed, with its distance counted from there.
    pub(super) fn deepest(&self, obstacles: &dyn Obstacles, capsule: Capsule) -> Option<Contact> {
        let mut deepest: Option<Contact> = None;
        obstacles.contacts(capsule, SKIN, &mut |contact| {
            let least = self.0[contact.mobility as usize];
            let distance = contact.distance + (TOUCH - least);
            if contact.distance < least && deepest.is_none_or(|it| distance < it.distance) {
                deepest = Some(Contact { distance, ..contact });
            }
        });
        deepest
    }
}
