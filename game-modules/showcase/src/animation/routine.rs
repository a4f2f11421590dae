//! NPCs: each repeats a script of journeys, waits and orders.

use super::order::Order;
use bunraku::prelude::*;
use bunraku::{STEP, nearest_tick};
use bunraku_characters::Controller;

/// Metres from a place at which it counts as reached.
const ARRIVAL: f32 = 0.25;

pub(super) struct Script {
    /// X, Z and yaw.
    pub start: (f32, f32, f32),
    pub steps: &'static [Step],
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// Travels to X and Z at a speed.
    Go(f32, f32, f32),
    /// Stands for some seconds.
    Wait(f64),
    Do(Order),
}

/// How far an entity is through its script.
pub(super) struct Routine {
    steps: &'static [Step],
    next: usize,
    waited: u64,
}

impl Routine {
    pub(super) fn new(steps: &'static [Step]) -> Self {
        Self { steps, next: 0, waited: 0 }
    }

    /// The velocity that it wants, after passing on the orders that are due.
    fn advance(&mut self, position: Vec3, mut give: impl FnMut(Order)) -> Vec3 {
        for _ in self.steps {
            match self.steps[self.next] {
                Step::Go(x, z, speed) => {
                    let way = Vec3::new(x - position.x, 0.0, z - position.z);
                    if way.length() > ARRIVAL + speed * STEP {
                        return way.normalize() * speed;
                    }
                }
                Step::Wait(seconds) if self.waited < nearest_tick(seconds) => {
                    self.waited += 1;
                    break;
                }
                Step::Wait(_) => self.waited = 0,
                Step::Do(order) => give(order),
            }
            self.next = (self.next + 1) % self.steps.len();
        }
        Vec3::ZERO
    }
}

pub(super) fn follow(game: &mut Context) -> Result<()> {
    let mut orders = Vec::new();
    type Npc<'a> = (Entity, &'a mut Routine, &'a Transform, Option<&'a mut Controller>);
    for (entity, routine, transform, controller) in game.world.query_mut::<Npc<'_>>() {
        let velocity = routine.advance(transform.translation, |it| orders.push((entity, it)));
        if let Some(controller) = controller {
            controller.steer(velocity);
        }
    }
    orders.into_iter().try_for_each(|(entity, order)| order.give(game, entity))
}
