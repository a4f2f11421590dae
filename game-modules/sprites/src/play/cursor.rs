//! The one player of all sequences.

use crate::set::score::{Score, Track};
use serde::{Deserialize, Serialize};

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
pub(crate) struct Cursor {
    pub(crate) beat: u32,
    /// The ticks of the beat that are still to come.
    left: u16,
    pub(crate) phase: Phase,
}

/// What a tick has brought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    SameBeat,
    NewBeat,
    /// A track that plays once is over.
    End,
}

impl Cursor {
    pub(super) fn at(score: &Score, track: &Track, tick: u32, phase: Phase) -> Self {
        let tick = if phase == Phase::Finished && !track.repeats { u32::MAX } else { tick };
        let phase = if phase == Phase::Finished && track.repeats { Phase::Running } else { phase };
        let (beat, passed) = score.beat_at(track, tick);
        Self { beat, left: score.beats[beat as usize].ticks - 1 - passed, phase }
    }

    pub(super) fn start(score: &Score, action: usize, variant: u8) -> Self {
        Self::at(score, score.track(action, variant), 0, Phase::Fresh)
    }

    /// Ticks since its track last began.
    pub(crate) fn tick(&self, score: &Score) -> u32 {
        let beat = &score.beats[self.beat as usize];
        beat.start + u32::from(beat.ticks - 1 - self.left)
    }

    /// At the same time in another variant.
    pub(super) fn in_variant(self, score: &Score, variant: u8) -> Self {
        let track = score.track(score.track_of(self.beat).action, variant);
        Self::at(score, track, self.tick(score), self.phase)
    }

    #[inline]
    pub(super) fn advance(&mut self, score: &Score) -> Progress {
        match self.phase {
            Phase::Running if self.left > 0 => {
                self.left -= 1;
                Progress::SameBeat
            }
            Phase::Running => self.turn_page(score),
            Phase::Fresh => {
                self.phase = Phase::Running;
                Progress::NewBeat
            }
            Phase::Finished => Progress::SameBeat,
        }
    }

    #[inline]
    fn turn_page(&mut self, score: &Score) -> Progress {
        let track = score.track_of(self.beat);
        if self.beat + 1 < track.beats.end {
            self.beat += 1;
        } else if track.repeats {
            self.beat = track.beats.start;
        } else {
            self.phase = Phase::Finished;
            return Progress::End;
        }
        self.left = score.beats[self.beat as usize].ticks - 1;
        Progress::NewBeat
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
