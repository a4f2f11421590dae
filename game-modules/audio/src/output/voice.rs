//! One sound in kira's mixer.

use super::Output;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle, StaticSoundSettings};
use kira::{Decibels, Panning, PlaybackRate, Tween};
use std::time::Duration;

/// Long enough that no change clicks.
const GLIDE: Duration = Duration::from_millis(20);

/// How a sound is played in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Level {
    pub(crate) gain: f32,
    pub(crate) pan: f32,
    pub(crate) speed: f32,
}

impl Level {
    fn decibels(self) -> Decibels {
        Decibels(20.0 * self.gain.log10())
    }
}

/// A voice that is dropped plays to its end.
pub(crate) struct Voice {
    handle: StaticSoundHandle,
    level: Level,
}

fn glide() -> Tween {
    Tween { duration: GLIDE, ..Default::default() }
}

impl Output {
    /// Starts `time` seconds into a recording. It is `None` if the mixer is full.
    pub(crate) fn start(
        &mut self,
        data: &StaticSoundData,
        time: f64,
        is_looping: bool,
        level: Level,
    ) -> Option<Voice> {
        let index = ((time * f64::from(data.sample_rate)) as usize).min(data.frames.len() - 1);
        let settings = StaticSoundSettings::new()
            .start_position(kira::sound::PlaybackPosition::Samples(index))
            .loop_region(is_looping.then(|| kira::sound::Region::from(..)))
            .fade_in_tween((index > 0).then(glide))
            .volume(level.decibels())
            .panning(Panning(level.pan))
            .playback_rate(PlaybackRate(level.speed.into()));
        Some(Voice { handle: self.0.play(data.with_settings(settings)).ok()?, level })
    }
}

impl Voice {
    pub(crate) fn set(&mut self, level: Level) {
        if std::mem::replace(&mut self.level, level) != level {
            self.handle.set_volume(level.decibels(), glide());
            self.handle.set_panning(Panning(level.pan), glide());
            self.handle.set_playback_rate(PlaybackRate(level.speed.into()), glide());
        }
    }

    pub(crate) fn stop(mut self) {
        self.handle.stop(glide());
    }
}
