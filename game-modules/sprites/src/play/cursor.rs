//! The one player of all sequences.

use crate::set::score::{Score, Spot, Track};
use serde::{Deserialize, Serialize};
use std::hint::select_unpredictable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Phase {
    /// It shows its first tick, and the next game step is that tick.
    Fresh,
    Running,
    /// It holds the last beat of a track that plays once.
    Finished,
}

/// A tick of a set's score.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed)]
pub(crate) struct Cursor {
    spot: Spot,
    pub(crate) phase: Phase,
}

impl Cursor {
    pub(super) fn at(score: &Score, track: &Track, tick: u32, phase: Phase) -> Self {
        let tick = if phase == Phase::Finished && !track.repeats { u32::MAX } else { tick };
        let phase = if phase == Phase::Finished && track.repeats { Phase::Running } else { phase };
        let (beat, passed) = score.beat_at(track, tick);
        Self { spot: Spot::new(beat, score.beats[beat as usize].ticks - 1 - passed), phase }
    }

    pub(super) fn start(score: &Score, action: usize, variant: u8) -> Self {
        Self::at(score, score.track(action, variant), 0, Phase::Fresh)
    }

    #[inline]
    pub(crate) fn beat(&self) -> u32 {
        self.spot.beat()
    }

    /// Ticks since its track last began.
    pub(crate) fn tick(&self, score: &Score) -> u32 {
        let beat = &score.beats[self.beat() as usize];
        beat.start + u32::from(beat.ticks - 1 - self.spot.left())
    }

    /// At the same time in another variant.
    pub(super) fn in_variant(self, score: &Score, variant: u8) -> Self {
        let track = score.track(score.track_of(self.beat()).action, variant);
        Self::at(score, track, self.tick(score), self.phase)
    }

    /// Goes to the next tick of a running track, if it has one, and says whether that begins a
    /// beat. In a crowd that is too random to branch on.
    #[inline]
    pub(super) fn advance(&mut self, score: &Score) -> Option<bool> {
        let (now, turn) = (self.spot, *score.turns.get(self.beat() as usize)?);
        let is_new = now.left() == 0;
        let next = select_unpredictable(is_new, turn, now.later());
        (self.phase == Phase::Running && next != Spot::END).then(|| {
            self.spot = next;
            is_new
        })
    }
}

/// How far through the `air` ticks a unit is at a `time` in ticks: above 0 at the first of them,
/// and 1 at the one after the last.
pub(crate) fn air_progress(air: &std::ops::Range<u32>, time: f32) -> f32 {
    ((time + 1.0 - air.start as f32) / (air.len() + 1) as f32).clamp(0.0, 1.0)
}

/// From 0 to 1 and back, as a thrown thing rises and falls.
pub(crate) fn parabola(progress: f32) -> f32 {
    4.0 * progress * (1.0 - progress)
}
