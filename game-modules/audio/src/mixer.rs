//! The game's handle on sounds that have no entity.

use crate::speaker::in_range;
use crate::{Capture, Sound, Speaker};
use bunraku::{Random, prelude::*};
use std::collections::VecDeque;

/// With no frames, as in a headless run, only the last so many requests are kept.
const MOST_REQUESTS: usize = 1024;

/// Where a sound that no component holds comes from.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Everywhere,
    Point(Vec3),
    Entity(Entity),
}

/// Plays sounds that need no entity, and the music. Reach it by `game.single_mut::<Mixer>()`.
pub struct Mixer {
    pub(crate) requests: VecDeque<(Speaker, Origin)>,
    pub(crate) music: Option<Sound>,
    /// The seconds of a change of music that is still to be made.
    pub(crate) crossfade: Option<f32>,
    pub(crate) capture: Option<Capture>,
    pub(crate) voices: usize,
    /// Its own stream, so that sound changes neither the game nor the picture.
    pub(crate) random: Random,
}

impl Mixer {
    pub(crate) fn new(seed: u64) -> Self {
        let (requests, random) = (VecDeque::new(), Random::new(!seed));
        Self { requests, music: None, crossfade: None, capture: None, voices: 0, random }
    }

    /// Plays a sound once, alike from everywhere.
    pub fn play(&mut self, speaker: Speaker) {
        self.request(speaker, Origin::Everywhere);
    }

    /// Plays a sound once, from a point in the world.
    pub fn play_at(&mut self, speaker: Speaker, point: Vec3) {
        self.request(speaker, Origin::Point(point));
    }

    /// Loops a piece. As soon as it is loaded, the piece before fades into it over some seconds.
    /// Asking for the piece that is playing changes nothing.
    pub fn play_music(&mut self, music: &Sound, crossfade: f32) {
        self.change_music(Some(music), crossfade);
    }

    /// Fades the music out over some seconds.
    pub fn stop_music(&mut self, fade: f32) {
        self.change_music(None, fade);
    }

    /// The piece that was last asked for.
    pub fn music(&self) -> Option<&Sound> {
        self.music.as_ref()
    }

    /// How many sounds the last frame found loud enough, and had a voice for.
    pub fn voices(&self) -> usize {
        self.voices
    }

    /// From the next frame on, renders into memory instead of to a device: as much as the real
    /// clock advances, and the same in each run. Frames then wait for files that are loading.
    pub fn start_capture(&mut self) {
        self.capture.get_or_insert_default();
    }

    /// What was rendered since the last call. The capture goes on.
    pub fn take_capture(&mut self) -> Capture {
        self.capture.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Ends the capture, and drops what was not taken.
    pub fn stop_capture(&mut self) {
        self.capture = None;
    }

    pub(crate) fn request(&mut self, mut speaker: Speaker, origin: Origin) {
        // Nothing could ever stop it.
        speaker.is_looping = false;
        if self.requests.len() == MOST_REQUESTS {
            self.requests.pop_front();
        }
        self.requests.push_back((speaker, origin));
    }

    fn change_music(&mut self, music: Option<&Sound>, seconds: f32) {
        if self.music() != music {
            (self.music, self.crossfade) = (music.cloned(), Some(in_range(seconds, 0.0, 3600.0)));
        }
    }
}
