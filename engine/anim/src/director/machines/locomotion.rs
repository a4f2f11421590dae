//! Getting about. Every threshold has two sides, so that no state flickers.

use crate::director::{Act, Cue};
use crate::graph::Movement;
use serde::{Deserialize, Serialize};

/// Vertical speeds under this are steps and slopes, not jumps or falls.
const LEAP_SPEED: f32 = 0.5;
/// The seconds for which a landing shows on a character that runs on.
const SHORTEST_LANDING: f32 = 0.1;

/// The speeds, in metres a second, at which a walk becomes a run, and a run a sprint.
pub(in crate::director) type Paces = [f32; 2];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::director) struct Locomotion {
    pub act: Act,
    pub is_moving: bool,
    /// Whether it has the pace of a run, in any direction.
    pub is_fast: bool,
    pub is_swimming: bool,
    is_rising: bool,
    seconds_in_act: f32,
}

impl Default for Locomotion {
    fn default() -> Self {
        let [is_moving, is_fast, is_swimming, is_rising] = [false; 4];
        Self { act: Act::Idle, is_moving, is_fast, is_swimming, is_rising, seconds_in_act: 0.0 }
    }
}

impl Locomotion {
    /// `is_over` tells whether the present act has played to its end, or is not showing.
    pub(in crate::director) fn step(
        &mut self,
        movement: &Movement,
        paces: Paces,
        is_over: bool,
        seconds: f32,
    ) -> Option<Cue> {
        self.is_moving = gate(self.is_moving, movement.speed(), 0.15, 0.05);
        self.is_fast = gate(self.is_fast, movement.speed(), paces[0] * 1.05, paces[0] * 0.95);
        let was_rising = self.is_rising;
        self.is_rising =
            movement.airborne && gate(was_rising, movement.vertical_speed, LEAP_SPEED, 0.0);
        let was_swimming = matches!(self.act, Act::SwimIdle | Act::Swim);
        let was_aloft = matches!(self.act, Act::Jump | Act::Air);
        let is_falling = movement.airborne && movement.vertical_speed < -LEAP_SPEED;
        let runs_on = self.is_moving && self.seconds_in_act >= SHORTEST_LANDING;

        let (act, cue) = match self.act {
            _ if self.is_swimming => {
                let act = if self.is_moving { Act::Swim } else { Act::SwimIdle };
                (act, (!was_swimming).then_some(Cue::EnterWater))
            }
            _ if was_swimming => (self.on_foot(movement, paces), Some(Cue::LeaveWater)),
            _ if self.is_rising && !was_rising => (Act::Jump, Some(Cue::Jump)),
            Act::Jump if self.is_rising && !is_over => (Act::Jump, None),
            _ if is_falling || was_aloft && movement.airborne => (Act::Air, None),
            _ if was_aloft => (Act::Land, Some(Cue::Land)),
            Act::Land if !is_over && !runs_on => (Act::Land, None),
            _ => (self.on_foot(movement, paces), None),
        };
        self.seconds_in_act = if act == self.act { self.seconds_in_act + seconds } else { 0.0 };
        self.act = act;
        cue
    }

    /// Whether the legs are busy.
    pub(in crate::director) fn is_under_way(&self) -> bool {
        self.is_moving || self.is_swimming || matches!(self.act, Act::Jump | Act::Air)
    }

    fn on_foot(&self, movement: &Movement, [_, sprint]: Paces) -> Act {
        let (speed, turn) = (movement.speed(), movement.turn_rate);
        let passes = |act, value, enter, leave| gate(self.act == act, value, enter, leave);
        if !self.is_moving {
            let turns = [(Act::TurnLeft, turn), (Act::TurnRight, -turn)];
            let turning = turns.into_iter().find(|(act, rate)| passes(*act, *rate, 0.8, 0.4));
            return turning.map_or(Act::Idle, |(act, _)| act);
        }
        let (right, back) = (movement.velocity_right / speed, -movement.velocity_forward / speed);
        match () {
            () if passes(Act::Backward, back, 0.5, 0.35) => Act::Backward,
            () if passes(Act::StrafeLeft, -right, 0.75, 0.6) => Act::StrafeLeft,
            () if passes(Act::StrafeRight, right, 0.75, 0.6) => Act::StrafeRight,
            () if passes(Act::Sprint, speed, sprint * 1.05, sprint * 0.95) => Act::Sprint,
            () if self.is_fast => Act::Run,
            () => Act::Walk,
        }
    }
}

fn gate(is_open: bool, value: f32, enter: f32, leave: f32) -> bool {
    value > if is_open { leave } else { enter }
}
