//! The component that makes a sound.

use crate::{Group, Sound};
use bunraku::ecs::Entity;

/// The share of its far distance over which a sound fades to nothing.
const LAST_STRETCH: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum State {
    Waiting,
    /// The entity is kept so that a clone on another plays by itself.
    Started {
        number: u64,
        entity: Entity,
    },
    Finished,
    Stopped,
}

/// Plays a sound from its entity's place, from the next frame on. On an entity with no
/// `Transform` it is heard alike from everywhere.
///
/// When it is removed, replaced or despawned, a loop stops, and any other sound plays to its end.
/// A number outside its range counts as the nearest inside, and NaN as the least.
#[derive(Clone, Debug)]
pub struct Speaker {
    pub(crate) sound: Sound,
    pub(crate) is_looping: bool,
    pub(crate) group: Group,
    pub(crate) volume: f32,
    pub(crate) pitch: f32,
    pub(crate) pitch_spread: f32,
    near: f32,
    far: f32,
    pub(crate) state: State,
}

impl Speaker {
    /// Plays a sound to its end, in [`Group::Effects`].
    pub fn once(sound: &Sound) -> Self {
        Self {
            sound: sound.clone(),
            is_looping: false,
            group: Group::default(),
            volume: 1.0,
            pitch: 1.0,
            pitch_spread: 0.0,
            near: 2.0,
            far: 60.0,
            state: State::Waiting,
        }
    }

    /// Repeats a sound with no gap.
    pub fn looping(sound: &Sound) -> Self {
        Self { is_looping: true, ..Self::once(sound) }
    }

    /// Sets its volume group.
    #[must_use]
    pub fn in_group(self, group: Group) -> Self {
        Self { group, ..self }
    }

    /// As [`Self::set_volume`].
    #[must_use]
    pub fn with_volume(mut self, volume: f32) -> Self {
        self.set_volume(volume);
        self
    }

    /// As [`Self::set_pitch`].
    #[must_use]
    pub fn with_pitch(mut self, pitch: f32) -> Self {
        self.set_pitch(pitch);
        self
    }

    /// Changes the pitch of each start at random, by up to this share either way: from 0 to 0.5.
    #[must_use]
    pub fn with_pitch_spread(self, share: f32) -> Self {
        Self { pitch_spread: in_range(share, 0.0, 0.5), ..self }
    }

    /// Sets the metres within which it has its full volume, and beyond which it is silent: 2 and
    /// 60 at first. Between them, twice the distance gives half the amplitude.
    #[must_use]
    pub fn with_range(self, near: f32, far: f32) -> Self {
        let near = in_range(near, 0.01, 1e9);
        Self { near, far: in_range(far, near, 1e9), ..self }
    }

    /// Multiplies its amplitude, by 0 to 16.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = in_range(volume, 0.0, 16.0);
    }

    /// Multiplies its speed, and so its pitch, by 1/16 to 16.
    pub fn set_pitch(&mut self, pitch: f32) {
        self.pitch = in_range(pitch, 1.0 / 16.0, 16.0);
    }

    /// Falls silent, until [`Self::restart`].
    pub fn stop(&mut self) {
        self.state = State::Stopped;
    }

    /// Plays from the start, as a new speaker in its place would.
    pub fn restart(&mut self) {
        self.state = State::Waiting;
    }

    /// Whether it has neither ended nor been stopped, be it heard or not. This changes with the
    /// frames, so gameplay that must replay exactly counts its own steps.
    pub fn is_playing(&self) -> bool {
        matches!(self.state, State::Waiting | State::Started { .. })
    }

    /// The share of its amplitude that is left at a distance.
    pub(crate) fn falloff(&self, distance: f32) -> f32 {
        let stretch = (self.far * LAST_STRETCH).min(self.far - self.near).max(1e-3);
        self.near / distance.max(self.near) * in_range((self.far - distance) / stretch, 0.0, 1.0)
    }
}

pub(crate) fn in_range(value: f32, least: f32, most: f32) -> f32 {
    if value > least { value.min(most) } else { least }
}
