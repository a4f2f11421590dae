//! How far others have pushed a member from its anchor.
//!
//! A round of avoidance works out the push for the round after it. So the GPU has a whole round to
//! bring its result back, and the host knows each member's place at every step with no delay.

use crate::members::Members;
use bunraku::math::{IVec2, Vec2};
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

    fn begin_round(&mut self) {
        self.offset = self.at_end().to_array().map(|it| it.clamp(-MAX_OFFSET, MAX_OFFSET) as i16);
        self.push = std::mem::take(&mut self.next_push);
    }
}

impl Members {
    /// The last round's pushes must have arrived.
    pub(crate) fn begin_round(&mut self) {
        self.round_start = self.now;
        self.drifts.iter_mut().for_each(Drift::begin_round);
    }

    /// Takes the result of a round on the GPU: two bytes for each slot.
    pub(crate) fn receive_pushes(&mut self, bytes: &[u8]) {
        for (drift, push) in self.drifts.iter_mut().zip(bytemuck::cast_slice(bytes)) {
            drift.next_push = *push;
        }
        for slot in self.overtaken.take().into_iter().flatten() {
            self.drifts[slot as usize] = Drift::default();
        }
    }
}
