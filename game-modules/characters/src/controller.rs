//! Lets each [`Controller`] move its entity.

use crate::blocking::{Among, Throng};
use crate::{Blocking, Character, FootIk, Ragdoll};
use bunraku::anim::controller::{Controller, Footing};
use bunraku::anim::director::Director;
use bunraku::anim::{ground::Ground, obstacles::Obstacles};
use bunraku::ecs::{With, Without};
use bunraku::{STEP, StateHasher, prelude::*};

type Moved<'a> = (
    (&'a mut Controller, &'a mut Transform, &'a mut GlobalTransform),
    (Option<&'a mut Character>, Option<&'a mut Director>, Option<&'a mut FootIk>),
);
type Free<Q> = Without<Without<Q, &'static Parent>, &'static Ragdoll>;

pub(crate) fn system() -> System {
    let mut throng = Throng::default();
    let step_all = move |game: &Context| {
        game.for_each_in_parallel::<Without<Free<Moved<'_>>, &Blocking>>(|moved| {
            step(moved, &*game.ground, &*game.obstacles);
        });
        let mut blocking = game.world.query::<With<Free<(Entity, Moved<'_>)>, &Blocking>>();
        throng.gather(blocking.iter().map(|(entity, ((it, ..), _))| (entity, it.capsule())));
        let mut blocking = blocking.view();
        for member in 0..throng.members.len() {
            let Some((_, moved)) = blocking.get_mut(throng.members[member].0) else { continue };
            let among = Among { level: &*game.obstacles, throng: &throng, member };
            let capsule = step(moved, &*game.ground, &among).capsule();
            throng.place(member, capsule);
        }
    };
    let system = System::new("move controllers", step_all).writes::<Controller>();
    let system = system.writes::<Transform>().writes::<GlobalTransform>();
    system.writes::<Character>().writes::<Director>().writes::<FootIk>()
}

fn step<'a>(moved: Moved<'a>, ground: &dyn Ground, obstacles: &dyn Obstacles) -> &'a Controller {
    let ((controller, transform, global), (character, director, feet)) = moved;
    if let Some(character) = &character {
        controller.add_root_motion(character.animator().root_motion());
    }
    controller.step(STEP, ground, obstacles);
    transform.translation = controller.smooth_position();
    transform.rotation = controller.rotation();
    if controller.teleported() {
        global.teleport();
    }
    let (travel, turn) = controller.carried();
    if let Some(character) = character {
        character.set_airborne(matches!(controller.footing(), Footing::Air | Footing::Flight));
        character.set_crouched(controller.is_crouched());
        character.tracker.carry(travel, turn);
        if controller.teleported() {
            character.teleport();
        }
    }
    if let Some(director) = director {
        director.set_swimming(controller.footing() == Footing::Water);
    }
    if let Some(feet) = feet {
        feet.deck.carry(travel, turn);
    }
    controller
}

pub(crate) fn hash(controller: &Controller, hasher: &mut StateHasher) {
    hasher.floats(controller.position().to_array()).floats(controller.velocity().to_array());
    hasher.float(controller.yaw()).integer(controller.footing() as u8);
}
