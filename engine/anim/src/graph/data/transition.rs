//! When a layer changes state, and how.

use super::{Condition, Unknown, is_default, names};
use serde::{Deserialize, Serialize};

/// A change of state, taken when its conditions, trigger and exit time all allow it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Transition {
    /// The states that it leaves. None means any, though only a trigger then restarts `to` itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Vec<String>,
    /// The state that it enters.
    pub to: String,
    /// All must hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Vec<Condition>,
    /// A trigger that must be armed.
    pub trigger: Option<String>,
    /// The cycles that the state must have played: 1 is the end of its clip.
    pub exit_time: Option<f32>,
    /// In seconds; 0 cuts.
    #[serde(default = "usual_duration")]
    pub duration: f32,
    /// How the poses are joined.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blend: Blend,
    #[serde(flatten)]
    pub(in crate::graph) unknown: Unknown,
}

fn usual_duration() -> f32 {
    0.2
}

impl Transition {
    /// Crossfades from any state in 0.2 seconds.
    pub fn to(state: impl Into<String>) -> Self {
        Self {
            from: Vec::new(),
            to: state.into(),
            when: Vec::new(),
            trigger: None,
            exit_time: None,
            duration: usual_duration(),
            blend: Blend::Crossfade,
            unknown: Unknown::new(),
        }
    }

    /// Sets `from`.
    #[must_use]
    pub fn from(self, states: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { from: names(states), ..self }
    }

    /// Adds a condition.
    #[must_use]
    pub fn when(mut self, condition: Condition) -> Self {
        self.when.push(condition);
        self
    }

    setters!(exit_time: f32, duration: f32, blend: Blend; trigger);
}

/// How a transition joins two poses. Either may be interrupted at any time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Blend {
    /// Both states play while the weight eases from one to the other.
    #[default]
    Crossfade,
    /// Only the new state plays, and the body's position and momentum decay into it.
    Inertialize,
}
