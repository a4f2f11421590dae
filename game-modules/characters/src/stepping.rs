//! Advances each character's graph, by the clock that the graph names.

use crate::Character;
use crate::heading::{from_yaw, yaw_of};
use bunraku::anim::director::Director;
use bunraku::anim::graph::Clock;
use bunraku::{STEP, prelude::*};

pub(crate) fn game_clock_system() -> System {
    system("advance characters", Clock::Game)
}

pub(crate) fn real_clock_system() -> System {
    system("advance characters on the real clock", Clock::Real)
}

fn system(name: &'static str, clock: Clock) -> System {
    type Stepped<'a> =
        (&'a mut Character, Option<&'a mut Director>, Option<&'a Transform>, Option<&'a Parent>);
    let advance = move |game: &Context| {
        game.for_each_in_parallel::<Stepped<'_>>(|(character, director, transform, parent)| {
            if character.animator.graph().clock() != clock {
                return;
            }
            let own = transform.copied().unwrap_or(Transform::IDENTITY);
            // A rider moves as its mount does, while a passenger on a platform stands still.
            let is_riding = director.as_ref().is_some_and(|it| it.ride().is_some());
            let mount = parent.filter(|_| is_riding).map(|parent| parent.entity);
            let mount = mount.and_then(|mount| game.world.get::<&Transform>(mount).ok());
            if std::mem::replace(&mut character.is_riding, mount.is_some()) != mount.is_some() {
                character.teleport();
            }
            character.animator.set_scale(own.scale.y.abs());
            character.observe(mount.as_deref().unwrap_or(&own));
            match director {
                Some(director) => {
                    director.advance(&mut character.animator, &character.movement, STEP);
                }
                None => {
                    character.animator.set_movement(&character.movement);
                    character.animator.advance(STEP);
                }
            }
        });
    };
    let system = System::new(name, advance).reads::<Transform>().reads::<Parent>();
    system.writes::<Character>().writes::<Director>()
}

impl Character {
    fn observe(&mut self, transform: &Transform) {
        let yaw = yaw_of(transform.rotation);
        let seen = self.tracker.observe(transform.translation, yaw, STEP);
        self.movement = seen.airborne(self.movement.airborne).crouched(self.movement.crouched);
        if let Some(velocity) = self.wanted_velocity {
            let own = from_yaw(-yaw) * velocity;
            self.movement = self.movement.velocity_right(-own.x).velocity_forward(own.z);
        }
    }
}
