//! Joins a graph to a rig: names become indices, and clips are measured, once.

mod clips;
mod joints;
mod layer;
mod root_track;
mod space;
mod state;
mod stride;

use super::fault::Faults;
use super::movement::BUILT_IN;
use super::{Clock, Fault, Graph, GraphError};
use crate::{Clip, Pose, Skeleton};
use glam::Vec2;
use std::sync::Arc;

pub(super) use clips::BoundClip;
pub(super) use layer::{BoundLayer, BoundTransition};
pub(super) use root_track::RootJoint;
pub(super) use space::Mix;
pub(super) use state::{BoundPoint, BoundState};

/// A parameter of one [`BoundGraph`]. The constants are valid for every graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ParameterId(pub(super) usize);

impl ParameterId {
    /// `speed`, over the ground.
    pub const SPEED: Self = Self(0);
    /// `velocity_right`.
    pub const VELOCITY_RIGHT: Self = Self(1);
    /// `velocity_forward`.
    pub const VELOCITY_FORWARD: Self = Self(2);
    /// `direction`: 1 when moving right, -1 when moving left.
    pub const DIRECTION: Self = Self(3);
    /// `facing`: 1 when moving forward, -1 when moving backward.
    pub const FACING: Self = Self(4);
    /// `turn_rate`, positive to the left.
    pub const TURN_RATE: Self = Self(5);
    /// `vertical_speed`.
    pub const VERTICAL_SPEED: Self = Self(6);
    /// `grounded`: 1 or 0.
    pub const GROUNDED: Self = Self(7);
    /// `crouched`: 1 or 0.
    pub const CROUCHED: Self = Self(8);
}

/// A trigger of one [`BoundGraph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TriggerId(pub(super) usize);

/// A state of one [`BoundGraph`], and its layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateId {
    pub(super) layer: usize,
    pub(super) state: usize,
}

impl StateId {
    /// The index of its layer.
    pub fn layer(self) -> usize {
        self.layer
    }
}

/// A checked graph with its own copy of the clips that it plays, shared by any number of characters.
#[derive(Debug)]
pub struct BoundGraph {
    source: Graph,
    warnings: Vec<Fault>,
    pub(super) parameters: Vec<(String, f32)>,
    pub(super) triggers: Vec<String>,
    pub(super) layers: Vec<BoundLayer>,
    pub(super) clips: Vec<BoundClip>,
    pub(super) root: Option<RootJoint>,
    pub(super) rest: Pose,
    /// What an additive layer adds while it plays nothing.
    pub(super) no_difference: Pose,
}

impl Graph {
    /// Prepares the graph for one rig. Of clips that share a name, the first is used.
    ///
    /// # Errors
    /// With all that [`Graph::diagnose`] finds, if any of it is an error.
    pub fn bind<'a>(
        &self,
        skeleton: &Skeleton,
        clips: impl IntoIterator<Item = &'a Clip>,
    ) -> Result<Arc<BoundGraph>, GraphError> {
        let clips: Vec<&Clip> = clips.into_iter().collect();
        let expanded = self.expanded(clips.iter().map(|clip| clip.name()));
        let bound = expanded.and_then(|graph| bind(self, &graph, skeleton, &clips));
        bound.map(Arc::new).map_err(|error| error.in_file(self.file.as_deref()))
    }

    /// The faults of [`Graph::validate`] and, if none is an error, those against this rig.
    pub fn diagnose<'a>(
        &self,
        skeleton: &Skeleton,
        clips: impl IntoIterator<Item = &'a Clip>,
    ) -> Vec<Fault> {
        match self.bind(skeleton, clips) {
            Ok(bound) => bound.warnings.clone(),
            Err(error) => error.faults().to_vec(),
        }
    }
}

/// What is known while one graph is bound.
struct Binder<'a> {
    graph: &'a Graph,
    skeleton: &'a Skeleton,
    offered: &'a [&'a Clip],
    faults: Faults,
    parameters: Vec<(String, f32)>,
    triggers: Vec<String>,
    clips: Vec<BoundClip>,
    feet: Vec<usize>,
}

fn bind(
    source: &Graph,
    graph: &Graph,
    skeleton: &Skeleton,
    offered: &[&Clip],
) -> Result<BoundGraph, GraphError> {
    let mut faults = Faults(graph.validate());
    // Roles that are left over from expanding are unknown ones, and are reported as such.
    faults.0.retain(|fault| !(source.auto && fault.path == "roles"));
    if faults.has_errors() {
        return Err(faults.into_error());
    }
    let (parameters, triggers, clips, feet) = (parameters(graph), vec![], vec![], vec![]);
    let mut binder = Binder { graph, skeleton, offered, faults, parameters, triggers, clips, feet };
    binder.feet = binder.find_feet();
    let layers: Vec<_> = graph.layers.iter().map(|layer| binder.layer(layer)).collect();
    binder.events();
    let root = binder.root(&layers);

    let Binder { faults, parameters, triggers, clips, .. } = binder;
    if faults.has_errors() {
        return Err(faults.into_error());
    }
    let (rest, mut no_difference) = (Pose::rest(skeleton), Pose::rest(skeleton));
    no_difference.subtract(&rest);
    Ok(BoundGraph {
        source: source.clone(),
        warnings: faults.0,
        parameters,
        triggers,
        layers,
        clips,
        root,
        rest,
        no_difference,
    })
}

/// The built-in parameters, whose first values a graph may replace, and then its own.
fn parameters(graph: &Graph) -> Vec<(String, f32)> {
    let mut declared = graph.parameters.clone();
    let built_in =
        BUILT_IN.map(|(name, value)| (name.into(), declared.remove(name).unwrap_or(value)));
    built_in.into_iter().chain(declared).collect()
}

impl Binder<'_> {
    fn parameter(&self, name: &str) -> usize {
        let found = self.parameters.iter().position(|(known, _)| known == name);
        found.expect("the validator has checked parameter names")
    }
}

impl BoundGraph {
    /// The clock that its owner should advance it by.
    pub fn clock(&self) -> Clock {
        self.source.clock
    }

    /// The graph that it was bound from.
    pub fn source(&self) -> &Graph {
        &self.source
    }

    /// The faults that did not stop it from being bound.
    pub fn warnings(&self) -> &[Fault] {
        &self.warnings
    }

    /// Finds a parameter.
    pub fn parameter(&self, name: &str) -> Option<ParameterId> {
        self.parameters.iter().position(|(known, _)| known == name).map(ParameterId)
    }

    /// The names of its parameters, the built-in ones first.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|(name, _)| name.as_str())
    }

    /// Finds a trigger that some transition waits for.
    pub fn trigger(&self, name: &str) -> Option<TriggerId> {
        self.triggers.iter().position(|known| known == name).map(TriggerId)
    }

    /// Finds a layer's index.
    pub fn layer(&self, name: &str) -> Option<usize> {
        self.layers.iter().position(|layer| layer.name == name)
    }

    /// The number of layers.
    pub fn layer_count(&self) -> usize {
        self.layers.len()
    }

    /// Finds a state.
    pub fn state(&self, layer: &str, name: &str) -> Option<StateId> {
        let layer = self.layer(layer)?;
        Some(StateId { layer, state: self.layers[layer].state(name)? })
    }

    /// The name of one of its states.
    pub fn state_name(&self, state: StateId) -> &str {
        &self.layers[state.layer].states[state.state].name
    }

    /// Where each point of a blend lies, as authored or measured. Other states have none.
    pub fn blend_places(&self, state: StateId) -> &[Vec2] {
        self.layers[state.layer].states[state.state].places()
    }

    /// The ground speed, authored or measured, of a clip that a gait plays, in the model's units a
    /// second.
    pub fn gait_speed(&self, clip: &str) -> Option<f32> {
        let states = self.layers.iter().flat_map(|layer| &layer.states).filter(|state| state.gait);
        let mut points = states.flat_map(|state| &state.points);
        let point = points.find(|point| self.clips[point.clip].clip.name() == clip)?;
        Some(point.stride.length() / self.clips[point.clip].seconds)
    }

    /// The graph for one placement of a model whose own graph this is. An override replaces it
    /// whole. One that could not be read or bound is reported, and this graph plays instead.
    pub fn overridden<'a>(
        self: &Arc<Self>,
        placement: Result<Graph, GraphError>,
        skeleton: &Skeleton,
        clips: impl IntoIterator<Item = &'a Clip>,
    ) -> (Arc<Self>, Option<GraphError>) {
        match placement.and_then(|graph| graph.bind(skeleton, clips)) {
            Ok(bound) => (bound, None),
            Err(error) => (Arc::clone(self), Some(error)),
        }
    }
}
