//! A graph as it is authored. Nothing here is checked until it is validated or bound.

/// Builder methods for fields that hold values and, after the semicolon, optional names.
macro_rules! setters {
    ($($field:ident: $value:ty),* ; $($name:ident),*) => {
        $(
            #[doc = concat!("Sets `", stringify!($field), "`.")]
            #[must_use]
            pub fn $field(mut self, $field: $value) -> Self {
                self.$field = $field.into();
                self
            }
        )*
        $(
            #[doc = concat!("Sets `", stringify!($name), "`.")]
            #[must_use]
            pub fn $name(mut self, name: impl Into<String>) -> Self {
                self.$name = Some(name.into());
                self
            }
        )*
    };
}

mod condition;
mod layer;
mod state;
mod text;
mod transition;

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(super) use condition::is_parameter_name;
pub use condition::{Comparison, Condition};
pub use layer::Layer;
pub(super) use setters;
pub use state::{Point, RootMode, State};
pub use transition::{Blend, Transition};

/// Fields that this version does not know, kept so that saving does not lose them.
pub(super) type Unknown = toml::Table;

/// Layers of state machines, with their parameters and events. With no layers it gives the rest
/// pose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Graph {
    version: text::Version,
    /// Whether binding puts the layer of [`Graph::auto`] under the others.
    #[serde(skip_serializing_if = "is_default")]
    pub auto: bool,
    /// For `auto`, clips by the [name](super::Role::name) of their role, in place of those that
    /// their own names suggest. An empty list leaves the role out.
    #[serde(skip_serializing_if = "is_default")]
    pub roles: BTreeMap<String, Vec<String>>,
    /// The time that the graph follows.
    #[serde(skip_serializing_if = "is_default")]
    pub clock: Clock,
    /// The joint that carries root motion. By default, the highest that the clips move.
    pub root: Option<String>,
    /// The joints from which gaits are measured. By default, those named like feet and toes.
    #[serde(skip_serializing_if = "is_default")]
    pub feet: Vec<String>,
    /// The game's own parameters, with their first values.
    #[serde(skip_serializing_if = "is_default")]
    pub parameters: BTreeMap<String, f32>,
    /// From the bottom up.
    #[serde(skip_serializing_if = "is_default")]
    pub layers: Vec<Layer>,
    /// Named instants of clips.
    #[serde(skip_serializing_if = "is_default")]
    pub events: Vec<Event>,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
    #[serde(skip)]
    pub(super) file: Option<PathBuf>,
}

impl Graph {
    /// Starts with no layers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Plays one state for ever.
    pub fn single(state: State) -> Self {
        Self::new().layer(Layer::new("base").state(state))
    }

    /// The file that it was [loaded](Self::load) from.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    setters!(clock: Clock; root);

    /// Sets `feet`.
    #[must_use]
    pub fn feet(self, joints: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { feet: names(joints), ..self }
    }

    /// Declares a parameter.
    #[must_use]
    pub fn parameter(mut self, name: impl Into<String>, first_value: f32) -> Self {
        self.parameters.insert(name.into(), first_value);
        self
    }

    /// Adds a layer on top.
    #[must_use]
    pub fn layer(mut self, layer: impl Into<Layer>) -> Self {
        self.layers.push(layer.into());
        self
    }

    /// Adds an event at `time` seconds into a clip.
    #[must_use]
    pub fn event(mut self, name: impl Into<String>, clip: impl Into<String>, time: f32) -> Self {
        self.events.push(Event::new(name, clip, time));
        self
    }
}

/// Which of the game's two clocks a graph's owner advances it by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    /// Slows and pauses with the game.
    #[default]
    Game,
    /// Runs on regardless, as a portrait in a menu does.
    Real,
}

/// A named instant of a clip, reported whenever playback crosses it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// What the game is told. Events may share a name.
    pub name: String,
    /// The clip's name.
    pub clip: String,
    /// Seconds into the clip.
    pub time: f32,
    #[serde(flatten)]
    pub(super) unknown: Unknown,
}

impl Event {
    /// An event at `time` seconds into a clip.
    pub fn new(name: impl Into<String>, clip: impl Into<String>, time: f32) -> Self {
        Self { name: name.into(), clip: clip.into(), time, unknown: Unknown::new() }
    }
}

pub(super) fn names(names: impl IntoIterator<Item: Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn one() -> f32 {
    1.0
}

fn is_one(value: &f32) -> bool {
    *value == 1.0
}
