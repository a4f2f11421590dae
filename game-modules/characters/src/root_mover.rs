//! The simplest owner of a position.

use crate::Character;
use crate::heading::from_yaw;
use bunraku::prelude::*;

/// Moves the entity by its [`Character`]'s root motion, with no collision. Leave it out where
/// another system owns the position.
#[derive(Clone, Copy, Debug, Default)]
pub struct RootMover;

pub(crate) fn system() -> System {
    let follow = |game: &Context| {
        let mut movers = game.world.query::<(&Character, &mut Transform)>().with::<&RootMover>();
        for (character, transform) in &mut movers {
            let motion = character.animator.root_motion();
            transform.translation += transform.rotation * motion.travel();
            if motion.turn() != 0.0 {
                transform.rotation = (transform.rotation * from_yaw(motion.turn())).normalize();
            }
        }
    };
    System::new("follow root motion", follow).reads::<Character>().writes::<Transform>()
}
