//! Actions as they are authored.

use super::{Directions, is_default};
use serde::{Deserialize, Serialize};

/// What a [`Sequence`] does after its last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Playback {
    /// It starts again.
    #[default]
    Loop,
    /// It runs back, and then starts again. The first and the last step are not shown twice.
    PingPong,
    /// It holds the last step, or goes on to [`Sequence::then`].
    Once,
}

/// A pose of a [`Sequence`], from all sides.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Step {
    /// A frame's name for each of the sequence's [`Directions`].
    pub frames: Vec<String>,
    /// How long it shows, in sixtieths of a second.
    pub ticks: u32,
    /// Texels by which the unit is drawn ahead of its place, along its facing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forward: i32,
    /// Texels by which the unit is drawn up the screen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub up: i32,
    /// What it raises as it begins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: Vec<String>,
    /// Whether the unit is in the air of a [leap](Sequence::leap).
    #[serde(default, skip_serializing_if = "is_default")]
    pub airborne: bool,
}

impl Step {
    /// Shows one of `frames`, by the view, for some ticks.
    pub fn new(frames: impl IntoIterator<Item = impl Into<String>>, ticks: u32) -> Self {
        Self { frames: frames.into_iter().map(Into::into).collect(), ticks, ..Self::default() }
    }

    /// Draws the unit this many texels ahead of its place.
    #[must_use]
    pub fn forward(self, forward: i32) -> Self {
        Self { forward, ..self }
    }

    /// Draws the unit this many texels up the screen.
    #[must_use]
    pub fn up(self, up: i32) -> Self {
        Self { up, ..self }
    }

    /// Adds an event.
    #[must_use]
    pub fn event(mut self, name: impl Into<String>) -> Self {
        self.events.push(name.into());
        self
    }

    /// Makes it a part of a [leap](Sequence::leap).
    #[must_use]
    pub fn airborne(self) -> Self {
        Self { airborne: true, ..self }
    }
}

/// An action: steps, and what follows them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sequence {
    /// What it does after its last step.
    #[serde(default)]
    pub playback: Playback,
    /// The views that it draws, where they are not the set's.
    pub directions: Option<Directions>,
    /// The sequence that follows one that plays once.
    pub then: Option<String>,
    /// Metres that the unit rises, on a parabola, over each run of airborne steps.
    #[serde(default)]
    pub leap: f32,
    /// At least one.
    pub steps: Vec<Step>,
}

impl Sequence {
    /// A sequence with no steps yet.
    pub fn new(playback: Playback) -> Self {
        Self { playback, ..Self::default() }
    }

    /// Sets the views that it draws.
    #[must_use]
    pub fn directions(self, directions: Directions) -> Self {
        Self { directions: Some(directions), ..self }
    }

    /// Chains it to another.
    #[must_use]
    pub fn then(self, sequence: impl Into<String>) -> Self {
        Self { then: Some(sequence.into()), ..self }
    }

    /// Sets the metres that the unit rises over the airborne steps.
    #[must_use]
    pub fn leap(self, metres: f32) -> Self {
        Self { leap: metres, ..self }
    }

    /// Adds a step.
    #[must_use]
    pub fn step(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }
}
