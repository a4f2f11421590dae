//! One character's progress through a graph.
//!
//! All of it is a few numbers for each state that is playing, kept for both ends of the last step.
//! A pose is a pure function of those, so sampling can be skipped or repeated without a trace.

mod events;
mod machine;
mod play;
mod retune;
mod sample;
mod snapshot;
mod step;
mod weights;

use super::phase::{self, CYCLE};
use super::{Blend, BoundGraph, Movement, ParameterId, RootMotion, StateId, TriggerId};
use events::Crossing;
use machine::{Entry, Machine};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub use events::FiredEvent;
pub use sample::Scratch;
pub use snapshot::Snapshot;

/// Parameters, times and scales are kept under this, so that their products stay finite.
const LARGEST: f32 = 1e6;

/// Plays a [`BoundGraph`] for one character.
///
/// Methods that take an id or a layer's index may panic if it is of another graph.
#[derive(Debug)]
pub struct Animator {
    graph: Arc<BoundGraph>,
    progress: Progress,
    crossings: Vec<Crossing>,
}

/// All that the future depends on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Progress {
    inputs: Inputs,
    /// The triggers that are armed, each once.
    armed: Vec<usize>,
    dice: Dice,
    last_step: f32,
    root_motion: RootMotion,
    machines: Vec<Machine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Inputs {
    parameters: Vec<f32>,
    scale: f32,
}

/// The `SplitMix64` generator. The state is signed because some formats have no larger integers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Dice(i64);

impl Dice {
    /// A number in `0..limit`.
    fn roll(&mut self, limit: u64) -> u64 {
        let state = self.0.cast_unsigned().wrapping_add(0x9E37_79B9_7F4A_7C15);
        self.0 = state.cast_signed();
        let z = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (z ^ (z >> 31)) % limit
    }
}

impl Animator {
    /// Starts each layer in its first state. The seed decides variants and random starts.
    pub fn new(graph: Arc<BoundGraph>, seed: u64) -> Self {
        let parameters = graph.parameters.iter().map(|(_, value)| *value).collect();
        let (inputs, mut dice) = (Inputs { parameters, scale: 1.0 }, Dice(seed.cast_signed()));
        let machines =
            graph.layers.iter().map(|layer| Machine::new(layer, &inputs, &mut dice)).collect();
        let (armed, root_motion) = (Vec::new(), RootMotion::NONE);
        let progress = Progress { inputs, armed, dice, last_step: 0.0, root_motion, machines };
        Self::from_parts(graph, progress)
    }

    /// Reserves all the memory that steps will need.
    fn from_parts(graph: Arc<BoundGraph>, mut progress: Progress) -> Self {
        progress.armed.reserve(graph.triggers.len());
        progress.machines.iter_mut().for_each(Machine::reserve);
        let events: usize = graph.clips.iter().map(|clip| clip.events.len()).sum();
        Self { crossings: Vec::with_capacity((2 * events).min(16)), graph, progress }
    }

    /// The graph that it plays.
    pub fn graph(&self) -> &Arc<BoundGraph> {
        &self.graph
    }

    /// A parameter's value.
    pub fn parameter(&self, parameter: ParameterId) -> f32 {
        self.progress.inputs.parameters[parameter.0]
    }

    /// Sets a parameter for the next step. NaN is ignored.
    pub fn set(&mut self, parameter: ParameterId, value: f32) {
        if !value.is_nan() {
            self.progress.inputs.parameters[parameter.0] = value.clamp(-LARGEST, LARGEST);
        }
    }

    /// Sets all the built-in parameters.
    pub fn set_movement(&mut self, movement: &Movement) {
        for (index, value) in movement.values().into_iter().enumerate() {
            self.set(ParameterId(index), value);
        }
    }

    /// The metres in one of the model's units.
    pub fn scale(&self) -> f32 {
        self.progress.inputs.scale
    }

    /// Sets the metres in one of the model's units, which strides and root motion follow. It is 1
    /// at first, and a value that is not positive is ignored.
    pub fn set_scale(&mut self, scale: f32) {
        if scale > 0.0 {
            self.progress.inputs.scale = scale.clamp(1.0 / LARGEST, LARGEST);
        }
    }

    /// Arms a trigger, which every layer sees in the next step. It then lapses, unless a transition
    /// from a current state wants it at an exit time that is still to come.
    pub fn trigger(&mut self, trigger: TriggerId) {
        assert!(trigger.0 < self.graph.triggers.len(), "the trigger is of another graph");
        if !self.progress.armed.contains(&trigger.0) {
            self.progress.armed.push(trigger.0);
        }
    }

    /// Enters a state in the next step, in place of any transition of its layer. The current state
    /// starts again, and a terminal one ignores this.
    pub fn play(&mut self, state: StateId, duration: f32, blend: Blend) {
        assert!(
            state.state < self.graph.layers[state.layer].states.len(),
            "the state is of another graph"
        );
        let duration = if duration > 0.0 { duration.min(LARGEST) } else { 0.0 };
        self.progress.machines[state.layer].request =
            Some(Entry { state: state.state, duration, blend });
    }

    /// Cuts at once to a place in a state, from 0 to 1, with no events and no root motion. It leaves
    /// even a terminal state, and keeps the variant if the state is the current one.
    pub fn seek(&mut self, state: StateId, place: f32) {
        let Progress { inputs, dice, machines, .. } = &mut self.progress;
        let place = phase::from_cycles(place.into()).clamp(0, CYCLE);
        machines[state.layer].cut(
            &self.graph.layers[state.layer],
            state.state,
            place,
            inputs,
            dice,
        );
    }

    /// Returns each layer to its first state and disarms the triggers. Parameters stay.
    pub fn reset(&mut self) {
        let Progress { inputs, dice, machines, armed, root_motion, .. } = &mut self.progress;
        for (machine, layer) in machines.iter_mut().zip(&self.graph.layers) {
            *machine = Machine::new(layer, inputs, dice);
        }
        *root_motion = RootMotion::NONE;
        armed.clear();
        self.crossings.clear();
    }

    /// The state that a layer is in, or is fading into.
    pub fn state(&self, layer: usize) -> StateId {
        StateId { layer, state: self.progress.machines[layer].current().state }
    }

    /// The place in a layer's current cycle, from 0 to 1.
    pub fn phase(&self, layer: usize) -> f32 {
        let play = self.progress.machines[layer].current();
        phase::to_cycles(play.resting_phase(&self.graph.layers[layer].states[play.state]))
    }

    /// The cycles that a layer's current state has played, as exit times count them: a state that
    /// plays once is over at 1.
    pub fn cycles_played(&self, layer: usize) -> f32 {
        phase::to_cycles(self.progress.machines[layer].current().played)
    }

    /// The name of the clip that leads a layer's current state, if it plays any.
    pub fn clip(&self, layer: usize) -> Option<&str> {
        let play = self.progress.machines[layer].current();
        let point = self.graph.layers[layer].states[play.state].points.get(play.lead)?;
        Some(self.graph.clips[point.clip].clip.name())
    }

    /// The root motion of the last step, in metres, for the owner of the position to apply.
    pub fn root_motion(&self) -> RootMotion {
        self.progress.root_motion
    }
}

impl Clone for Animator {
    fn clone(&self) -> Self {
        let mut copy = Self::from_parts(Arc::clone(&self.graph), self.progress.clone());
        copy.crossings.extend_from_slice(&self.crossings);
        copy
    }
}
