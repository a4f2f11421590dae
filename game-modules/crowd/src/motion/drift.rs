//! How far others have pushed a member from its anchor.
//!
//! A round of avoidance works out the push for the round after it. So the GPU has a whole round to
//! bring its result back, and the host knows each member's place at every step with no delay.
//! The result stays where the GPU put it, and the host reads only the members that it is asked for.

use bunraku::{
    graph::Arrived,
    math::{IVec2, Vec2},
};
use bytemuck::{Pod, Zeroable};

/// The game steps from one round of avoidance to the next.
pub(crate) const ROUND_STEPS: u32 = 6;
/// Avoidance counts in whole units, of which a metre has this many.
pub(super) const UNITS: f32 = 256.0;
const MAX_OFFSET: i32 = 32_000;

#[repr(C, align(4))]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct Drift {
    /// At the start of this round.
    offset: [i16; 2],
    /// What this round adds to it.
    push: [i8; 2],
    /// What the next round will add.
    pub(super) next_push: [i8; 2],
}

impl Drift {
    /// The fastest that it changes, in metres a second.
    pub(crate) const MAX_SPEED: f32 = 7.1;

    /// In metres, at `share` of the round.
    pub(crate) fn at(&self, share: f32) -> Vec2 {
        let offset = Vec2::from(self.offset.map(f32::from));
        (offset + Vec2::from(self.push.map(f32::from)) * share) / UNITS
    }

    pub(super) fn at_end(&self) -> IVec2 {
        IVec2::from(self.offset.map(i32::from)) + IVec2::from(self.push.map(i32::from))
    }

    fn in_next_round(self) -> Self {
        let offset = self.at_end().to_array().map(|it| it.clamp(-MAX_OFFSET, MAX_OFFSET) as i16);
        Self { offset, push: self.next_push, next_push: [0; 2] }
    }
}

/// Every slot's drift, as a round left it.
pub(crate) enum Outcome {
    Host(Vec<Drift>),
    Device(Arrived),
}

/// The drifts of a crowd. A round costs the host nothing for each member.
pub(crate) struct Drifts {
    /// The rounds that have begun, and the step of the last.
    round: u32,
    round_start: u32,
    /// Of this round, or while the GPU works on that, of the one before.
    outcome: Outcome,
    outcome_round: u32,
    /// For each slot, the round in which its drift last started anew. Outcomes up to that are void.
    cleared_in: Vec<u32>,
}

impl Drifts {
    pub(crate) fn new() -> Self {
        let outcome = Outcome::Host(Vec::new());
        Self { round: 0, round_start: 0, outcome, outcome_round: 0, cleared_in: Vec::new() }
    }

    pub(crate) fn get(&self, slot: usize) -> Drift {
        let mut drift = Drift::default();
        if self.cleared_in[slot] >= self.outcome_round {
            return drift;
        }
        match &self.outcome {
            Outcome::Host(drifts) => drift = drifts[slot],
            Outcome::Device(bytes) => {
                bytes.read((slot * size_of::<Drift>()) as u64, bytemuck::bytes_of_mut(&mut drift));
            }
        }
        if self.outcome_round == self.round { drift } else { drift.in_next_round() }
    }

    /// It also makes room for the slot.
    pub(crate) fn clear(&mut self, slot: usize) {
        self.cleared_in.resize(self.cleared_in.len().max(slot + 1), self.round);
        self.cleared_in[slot] = self.round;
    }

    /// How far the instant `lag` steps before the end of `step` lies into the round.
    pub(crate) fn share(&self, step: u32, lag: f32) -> f32 {
        (step.wrapping_sub(self.round_start) as f32 - lag) / ROUND_STEPS as f32
    }

    /// The last round must have ended.
    pub(crate) fn begin_round(&mut self, step: u32) {
        (self.round, self.round_start) = (self.round + 1, step);
    }

    pub(crate) fn end_round(&mut self, outcome: Outcome) {
        (self.outcome, self.outcome_round) = (outcome, self.round);
    }
}
