//! Animation graphs: layers of state machines that choose, time and blend clips.
//!
//! A [`Graph`] is data, written as text or made by builders. [`Graph::bind`] checks it against a rig
//! once and gives a [`BoundGraph`] for characters to share. Each character owns an [`Animator`].
//!
#![doc = include_str!("../../docs/animation-graphs.md")]

mod bind;
mod data;
mod fault;
mod movement;
mod phase;
mod presets;
mod root_motion;
mod runtime;
mod validate;

pub use bind::{BoundGraph, ParameterId, StateId, TriggerId};
pub use data::{
    Blend, Clock, Comparison, Condition, Event, Graph, Layer, Point, RootMode, State, Transition,
};
pub use fault::{Fault, GraphError, Severity};
pub use movement::{Movement, MovementTracker};
pub(crate) use presets::named_like;
pub use presets::{ActionLayer, Gate, Locomotion, OneShot, Role};
pub use root_motion::RootMotion;
pub use runtime::{Animator, FiredEvent, Scratch, Snapshot};
