//! Saving and restoring a character.

use crate::Character;
use bunraku::anim::graph::{Movement, MovementTracker, Snapshot};
use bunraku::prelude::*;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// All of a [`Character`] but its graph.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CharacterSnapshot {
    version: u32,
    animator: Snapshot,
    tracker: MovementTracker,
    movement: Movement,
    wanted_velocity: Option<[f32; 3]>,
    is_riding: bool,
}

impl Character {
    /// Copies its state.
    pub fn snapshot(&self) -> CharacterSnapshot {
        CharacterSnapshot {
            version: VERSION,
            animator: self.animator.snapshot(),
            tracker: self.tracker,
            movement: self.movement,
            wanted_velocity: self.wanted_velocity.map(Into::into),
            is_riding: self.is_riding,
        }
    }

    /// Continues from a snapshot, bit for bit if the entity's [`Transform`] is restored too. After
    /// an error it is unchanged.
    pub fn restore(&mut self, snapshot: &CharacterSnapshot) -> Result<()> {
        if snapshot.version != VERSION {
            return Err(Error::other(
                "the character's snapshot is of another version; restore it where it was taken",
            ));
        }
        self.animator.restore(&snapshot.animator)?;
        (self.tracker, self.movement) = (snapshot.tracker, snapshot.movement);
        self.is_riding = snapshot.is_riding;
        self.set_wanted_velocity(snapshot.wanted_velocity.map(Into::into));
        Ok(())
    }
}
