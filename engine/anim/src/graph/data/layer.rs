//! One state machine, and how its pose joins those below.

use super::{State, Transition, Unknown, is_default, is_one, one};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A state machine whose pose replaces, or adds to, that of the layers below.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Layer {
    /// Unique in the graph.
    pub name: String,
    /// From 0 to 1.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub weight: f32,
    /// A parameter that multiplies the weight.
    pub weight_parameter: Option<String>,
    /// Whether each clip's difference from its reference is added to the pose below.
    #[serde(default, skip_serializing_if = "is_default")]
    pub additive: bool,
    /// Weights by joint name, which descendants inherit; other joints are left alone. A name that
    /// ends in `*` is a prefix. With no mask the layer drives every joint and morph weight.
    pub mask: Option<BTreeMap<String, f32>>,
    /// Whether a masked layer drives morph weights too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub morphs: bool,
    /// The layer starts in the first.
    #[serde(default)]
    pub states: Vec<State>,
    /// Of those that are ready in a step, the first is taken.
    #[serde(default, skip_serializing_if = "is_default")]
    pub transitions: Vec<Transition>,
    #[serde(flatten)]
    pub(in crate::graph) unknown: Unknown,
}

impl Layer {
    /// Starts with no states, at full weight on the whole body.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            weight: 1.0,
            weight_parameter: None,
            additive: false,
            mask: None,
            morphs: false,
            states: Vec::new(),
            transitions: Vec::new(),
            unknown: Unknown::new(),
        }
    }

    setters!(weight: f32, additive: bool, morphs: bool; weight_parameter);

    /// Adds a joint and its descendants to the mask.
    #[must_use]
    pub fn mask(mut self, joint: impl Into<String>, weight: f32) -> Self {
        self.mask.get_or_insert_default().insert(joint.into(), weight);
        self
    }

    /// Adds a state.
    #[must_use]
    pub fn state(mut self, state: State) -> Self {
        self.states.push(state);
        self
    }

    /// Adds a transition, ranked below those before it.
    #[must_use]
    pub fn transition(mut self, transition: Transition) -> Self {
        self.transitions.push(transition);
        self
    }
}
