//! A sound under way. It keeps time by the game's clocks, and has a voice only while it is heard.

use crate::listener::Ears;
use crate::output::{Level, Output, Voice};
use crate::{AudioSettings, Group, Speaker};
use bunraku::math::DVec3;
use bunraku::{Random, ecs::Entity};
use std::f32::consts::FRAC_PI_2;

/// An amplitude that kira takes for silence.
const SILENT: f32 = 0.001;
/// A sound keeps its voice until another is this many times as loud, so that two do not flicker.
const LOYALTY: f32 = 1.25;

/// What a sound belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Holder {
    /// This entity's [`Speaker`].
    Speaker(Entity),
    /// Nothing, but it moves with this entity for as long as that lives.
    Follows(Entity),
    Music,
    Nothing,
}

pub(crate) struct Playing {
    pub(crate) speaker: Speaker,
    pub(crate) holder: Holder,
    pub(crate) position: Option<DVec3>,
    /// How far it has faded in, from 0 to 1, and what a second adds to that.
    pub(crate) fade: (f32, f32),
    /// Seconds into the recording, or `None` until that is loaded.
    time: Option<f64>,
    detune: f32,
    level: Level,
    voice: Option<Voice>,
}

impl Playing {
    pub(crate) fn new(speaker: Speaker, holder: Holder, random: &mut Random) -> Self {
        let detune = 1.0 + speaker.pitch_spread * random.between(-1.0..1.0);
        let (fade, level) = ((1.0, 0.0), Level::default());
        Self { speaker, holder, position: None, fade, time: None, detune, level, voice: None }
    }

    /// Lets the last frame's time pass, and says whether it goes on.
    pub(crate) fn advance(&mut self, seconds: f32) -> bool {
        self.fade.0 = (self.fade.0 + self.fade.1 * seconds).min(1.0);
        if self.fade.0 <= 0.0 && self.fade.1 < 0.0 {
            self.silence();
            return false;
        }
        let Some(time) = &mut self.time else { return true };
        let Some(data) = self.speaker.sound.data() else { return false };
        let length = data.frames.len() as f64 / f64::from(data.sample_rate);
        *time += f64::from(seconds * self.level.speed);
        if self.speaker.is_looping {
            *time %= length;
        }
        // A device lags the game, so the voice is left to end by itself.
        *time < length
    }

    /// Finds how it sounds in this frame. With `waits`, a file that is loading is waited for.
    pub(crate) fn listen(
        &mut self,
        ears: &Ears,
        settings: &AudioSettings,
        is_paused: bool,
        waits: bool,
    ) {
        let speaker = &self.speaker;
        if self.time.is_none() && (waits || !speaker.sound.is_loading()) {
            self.time = Some(0.0);
        }
        let is_held = is_paused && speaker.group.is_in_game();
        if is_held || self.time.is_none() || speaker.sound.data().is_none() {
            self.level = Level::default();
            return;
        }
        let (distance, pan) = self.position.map_or((0.0, 0.0), |it| ears.locate(it));
        // Two fades that cross this way keep their power.
        let fade = (self.fade.0 * FRAC_PI_2).sin();
        let gain =
            speaker.volume * speaker.falloff(distance) * fade * settings.volume_of(speaker.group);
        self.level = Level { gain: gain.min(16.0), pan, speed: speaker.pitch * self.detune };
    }

    /// Its claim to a voice, or `None` if it is silent. The bits of amplitudes sort as they do.
    pub(crate) fn claim(&self) -> Option<(bool, u32)> {
        let is_first =
            matches!(self.speaker.group, Group::Music | Group::Interface | Group::Speech);
        let loudness = self.level.gain * if self.voice.is_some() { LOYALTY } else { 1.0 };
        (self.level.gain > SILENT && self.speaker.sound.duration().is_some())
            .then_some((is_first, loudness.to_bits()))
    }

    pub(crate) fn sound_through(&mut self, output: &mut Output) {
        match (&mut self.voice, self.speaker.sound.data(), self.time) {
            (Some(voice), ..) => voice.set(self.level),
            (None, Some(data), Some(time)) => {
                self.voice = output.start(data, time, self.speaker.is_looping, self.level);
            }
            _ => {}
        }
    }

    pub(crate) fn silence(&mut self) {
        if let Some(voice) = self.voice.take() {
            voice.stop();
        }
    }
}
