//! Saving and restoring an animator.

use super::machine::{MOST_FROZEN, MOST_PLAYS, Machine};
use super::play::{END_OF_TIME, Play, Span};
use super::{Animator, LARGEST, Progress};
use crate::graph::bind::BoundLayer;
use crate::graph::phase::LONGEST_STEP;
use crate::graph::{BoundGraph, GraphError};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const VERSION: u32 = 1;

/// All of an [`Animator`] but its graph and its last events, for a saved game or a rollback.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    version: u32,
    /// A hash of the names that the indices in `progress` stand for.
    names: u32,
    progress: Progress,
}

impl Animator {
    /// Copies its state.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            version: VERSION,
            names: hash_names(&self.graph),
            progress: self.progress.clone(),
        }
    }

    /// Continues from a snapshot: bit for bit, if the graph and clips are the same. The graph's
    /// numbers may have been tuned since.
    ///
    /// # Errors
    /// If the snapshot is damaged, or the graph has other layers, states, parameters or triggers.
    /// The animator is then unchanged.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GraphError> {
        let problem = if snapshot.version != VERSION {
            "it is of another version"
        } else if snapshot.names != hash_names(&self.graph) {
            "it is of a graph with other layers, states, parameters or triggers"
        } else if !snapshot.progress.fits(&self.graph) {
            "it is damaged"
        } else {
            *self = Self::from_parts(Arc::clone(&self.graph), snapshot.progress.clone());
            return Ok(());
        };
        Err(GraphError::new("snapshot", problem, "restore it where it was taken, or start afresh"))
    }
}

/// FNV-1a, with a byte that is not UTF-8 after each name.
fn hash_names(graph: &BoundGraph) -> u32 {
    let parameters = graph.parameters.iter().map(|(name, _)| name);
    let states =
        graph.layers.iter().flat_map(|it| it.states.iter().map(|it| &it.name).chain([&it.name]));
    let bytes =
        parameters.chain(&graph.triggers).chain(states).flat_map(|name| name.bytes().chain([0xFF]));
    bytes.fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

impl Progress {
    fn fits(&self, graph: &BoundGraph) -> bool {
        self.inputs.parameters.len() == graph.parameters.len()
            && self.inputs.parameters.iter().all(|value| value.abs() <= LARGEST)
            && (1.0 / LARGEST..=LARGEST).contains(&self.inputs.scale)
            && (0.0..=LARGEST).contains(&self.last_step)
            && self.armed.iter().all(|trigger| *trigger < graph.triggers.len())
            && self.root_motion.is_finite()
            && self.machines.len() == graph.layers.len()
            && self.machines.iter().zip(&graph.layers).all(|(machine, layer)| machine.fits(layer))
    }
}

impl Machine {
    fn fits(&self, layer: &BoundLayer) -> bool {
        (1..=MOST_PLAYS).contains(&self.plays.len())
            && self.plays.iter().all(|play| play.fits(layer))
            && self.root_motion.is_finite()
            && self.weight.iter().all(|weight| (0.0..=1.0).contains(weight))
            && self
                .request
                .is_none_or(|it| it.state < layer.states.len() && are_times([it.duration]))
            && self.inertia.is_none_or(|inertia| {
                (1..self.plays.len().min(MOST_FROZEN + 1)).contains(&inertia.frozen)
                    && are_times([inertia.old_step, inertia.new_step])
                    && inertia.old_velocity.is_finite()
                    && inertia.new_span.is_sound()
            })
    }
}

impl Play {
    fn fits(&self, layer: &BoundLayer) -> bool {
        layer.states.get(self.state).is_some_and(|state| self.lead < state.points.len().max(1))
            && (0..=END_OF_TIME).contains(&self.played)
            && are_times([self.age[0], self.age[1], self.fade])
            && self.span.is_sound()
    }
}

impl Span {
    fn is_sound(&self) -> bool {
        self.phase.iter().all(|phase| (-2 * LONGEST_STEP..=2 * LONGEST_STEP).contains(phase))
            && self.seconds.iter().all(|seconds| (-END_OF_TIME..=END_OF_TIME).contains(seconds))
            && self.place.as_flattened().iter().all(|value| value.is_finite())
    }
}

fn are_times<const N: usize>(times: [f32; N]) -> bool {
    times.iter().all(|time| (0.0..=f32::MAX).contains(time))
}
