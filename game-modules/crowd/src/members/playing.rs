//! A member's two clips. Their times are whole numbers that follow from the step, so nothing is
//! written as they play, and a loop is as exact after hours as at its start.

use super::record::{FADING_HOLDS, HOLDS, Record};
use crate::{ClipId, Member};
use bunraku::STEP;

/// The units in the length of a clip.
const LENGTH: i64 = 1 << 24;
/// A fade that a further change interrupts ends within this many steps.
const HURRIED_STEPS: u32 = 4;

/// A clip and a place in it, from which it advances evenly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Playhead {
    pub(crate) clip: ClipId,
    phase: i64,
    /// For each step.
    rate: i32,
    pub(crate) holds: bool,
}

impl Playhead {
    pub(super) fn new(member: &Member, duration: f32) -> Self {
        let units = if duration > 0.0 { LENGTH as f64 / f64::from(duration) } else { 0.0 };
        let fastest = (LENGTH / 2 - 256) as f64;
        let rate = (f64::from(member.speed) * units / 60.0).clamp(-fastest, fastest);
        let phase = (f64::from(member.time) * units).round() as i64;
        Self { clip: member.clip, phase, rate: rate.round() as i32, holds: !member.loops }.after(0)
    }

    pub(super) fn after(self, steps: i64) -> Self {
        let phase = self.phase.saturating_add(i64::from(self.rate) * steps);
        Self {
            phase: if self.holds { phase.clamp(0, LENGTH) } else { phase & (LENGTH - 1) },
            ..self
        }
    }

    /// From 0 to 1, at `lag` before so many `steps` on.
    pub(crate) fn share(self, steps: u32, lag: f32) -> f32 {
        let phase = self.phase + i64::from(self.rate) * i64::from(steps);
        let share = (phase as f64 - f64::from(self.rate) * f64::from(lag)) / LENGTH as f64;
        (if self.holds { share.clamp(0.0, 1.0) } else { share.rem_euclid(1.0) }) as f32
    }

    fn packed_phase(self) -> u16 {
        let rounded = (self.phase + 128) >> 8;
        if self.holds { rounded.min(u16::MAX.into()) as u16 } else { rounded as u16 }
    }
}

/// What a member plays, and what it fades from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Playing {
    pub(crate) clip: Playhead,
    pub(crate) fading: Playhead,
    fade_steps: u32,
    /// The steps since the playheads were where they say, and the fade began.
    pub(crate) elapsed: u32,
}

impl Playing {
    pub(super) fn start(clip: Playhead) -> Self {
        Self { clip, fading: clip, fade_steps: 0, elapsed: 0 }
    }

    pub(super) fn read(record: &Record, now: u32) -> Self {
        let playhead = |word: u32, rate, phase: u16, flag| Playhead {
            clip: ClipId(word as u8),
            phase: i64::from(phase) << 8,
            rate,
            holds: record.has(flag),
        };
        let Record { clip, fading, phases, since, .. } = *record;
        Self {
            clip: playhead(clip, clip as i32 >> 8, phases[0], HOLDS),
            fading: playhead(fading, (fading as i32 >> 16) << 8, phases[1], FADING_HOLDS),
            fade_steps: fading >> 8 & 0xff,
            elapsed: now.wrapping_sub(since),
        }
    }

    pub(super) fn write(self, record: &mut Record, now: u32) {
        let Self { clip, fading, fade_steps, elapsed } = self;
        let fading_rate = ((fading.rate + 128) >> 8) as u32;
        record.clip = (clip.rate as u32) << 8 | u32::from(clip.clip.0);
        record.fading = fading_rate << 16 | fade_steps << 8 | u32::from(fading.clip.0);
        record.phases = [clip.packed_phase(), fading.packed_phase()];
        record.since = now.wrapping_sub(elapsed);
        record.set(HOLDS, clip.holds);
        record.set(FADING_HOLDS, fading.holds);
    }

    pub(crate) fn is_fading(&self) -> bool {
        self.elapsed < self.fade_steps
    }

    /// The weight of `clip`, at `lag` steps before now.
    pub(crate) fn weight(&self, lag: f32) -> f32 {
        if self.fade_steps == 0 {
            return 1.0;
        }
        let progress = ((self.elapsed as f32 - lag) / self.fade_steps as f32).clamp(0.0, 1.0);
        progress * progress * (3.0 - 2.0 * progress)
    }

    /// Fades to `next`, or gives `None` while that would take a third clip.
    pub(super) fn fade_to(self, next: Playhead, seconds: f32) -> Option<Self> {
        let fade_steps = (seconds / STEP).round() as u32;
        let fading = match self.is_fading() {
            false => self.clip.after(self.elapsed.into()),
            true if self.elapsed == 0 || fade_steps == 0 => self.fading,
            true => return None,
        };
        Some(Self { clip: next, fading, fade_steps, elapsed: 0 })
    }

    /// Puts `clip` at another time or speed beneath the same fade, if the words can say that.
    pub(super) fn retime(self, clip: Playhead) -> Option<Self> {
        if !self.is_fading() {
            return Some(Self::start(clip));
        }
        let at_start = clip.after(-i64::from(self.elapsed));
        (at_start.after(self.elapsed.into()) == clip).then_some(Self { clip: at_start, ..self })
    }

    /// The same poses at about the same weight, in a fade that ends soon.
    pub(super) fn hurried(self) -> Self {
        let left = self.fade_steps.saturating_sub(self.elapsed);
        if left <= HURRIED_STEPS {
            return self;
        }
        let elapsed = (HURRIED_STEPS * self.elapsed + left / 2) / left;
        let skipped = i64::from(self.elapsed - elapsed);
        let (clip, fading) = (self.clip.after(skipped), self.fading.after(skipped));
        Self { clip, fading, fade_steps: elapsed + HURRIED_STEPS, elapsed }
    }
}
