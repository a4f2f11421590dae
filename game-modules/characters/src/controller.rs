//! Lets each [`Controller`] move its entity.

use crate::{Character, Ragdoll};
use bunraku::anim::controller::{Controller, Footing};
use bunraku::anim::director::Director;
use bunraku::ecs::Without;
use bunraku::{STEP, StateHasher, prelude::*};

type Moved<'a> = (
    &'a mut Controller,
    &'a mut Transform,
    &'a mut GlobalTransform,
    Option<&'a mut Character>,
    Option<&'a mut Director>,
);

pub(crate) fn system() -> System {
    let step = |game: &Context| {
        game.for_each_in_parallel::<Without<Without<Moved<'_>, &Parent>, &Ragdoll>>(
            |(controller, transform, global, character, director)| {
                if let Some(character) = &character {
                    controller.add_root_motion(character.animator().root_motion());
                }
                controller.step(STEP, &*game.ground, &*game.obstacles);
                transform.translation = controller.smooth_position();
                transform.rotation = controller.rotation();
                if controller.teleported() {
                    global.teleport();
                }
                if let Some(character) = character {
                    let footing = controller.footing();
                    character.set_airborne(matches!(footing, Footing::Air | Footing::Flight));
                    character.set_crouched(controller.is_crouched());
                    if controller.teleported() {
                        character.teleport();
                    }
                }
                if let Some(director) = director {
                    director.set_swimming(controller.footing() == Footing::Water);
                }
            },
        );
    };
    let system = System::new("move controllers", step).writes::<Controller>();
    let system = system.writes::<Transform>().writes::<GlobalTransform>();
    system.writes::<Character>().writes::<Director>()
}

pub(crate) fn hash(controller: &Controller, hasher: &mut StateHasher) {
    hasher.floats(controller.position().to_array()).floats(controller.velocity().to_array());
    hasher.float(controller.yaw()).integer(controller.footing() as u8);
}
