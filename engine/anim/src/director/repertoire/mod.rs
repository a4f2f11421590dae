//! What one model can do.

mod builder;
mod footfalls;
mod names;

use super::machines::Paces;
use super::{Act, EmoteId};
use crate::graph::{BoundGraph, GraphError, StateId};
use crate::humanoid::Side;
use crate::{Clip, Skeleton};
use std::sync::Arc;

pub use builder::RepertoireBuilder;

/// The events that are added to the gaits.
pub(super) const FOOTSTEPS: [(Side, &str); 2] =
    [(Side::Left, "footstep.left"), (Side::Right, "footstep.right")];

/// The acts and emotes that a model has clips for, and the graph that plays them. It is probed once,
/// and shared by all characters with that model.
#[derive(Debug)]
pub struct Repertoire {
    graph: Arc<BoundGraph>,
    slots: Vec<Slot>,
    emotes: Vec<Emote>,
    /// The state in which the upper body's layer plays nothing, if there is such a layer.
    pub(super) upper_rest: Option<StateId>,
    /// In the model's units.
    pub(super) paces: Paces,
}

/// An act that has clips of its own.
#[derive(Clone, Debug)]
pub(super) struct Slot {
    act: Act,
    clips: Vec<String>,
    pub variants: Vec<Variant>,
}

/// The states that play one clip, on the whole body and from the waist up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variant {
    pub body: StateId,
    pub upper: Option<StateId>,
}

#[derive(Clone, Debug)]
struct Emote {
    name: String,
    loops: bool,
}

impl Repertoire {
    /// Finds each act's clips, and the common emotes, from the clips' names.
    ///
    /// # Errors
    /// If none is an idle.
    pub fn probe(skeleton: &Skeleton, clips: &[Clip]) -> Result<Arc<Self>, GraphError> {
        Self::builder().probe(skeleton, clips)
    }

    /// The same acts, emotes and events, with the clips of an edited model.
    ///
    /// # Errors
    /// If a clip or a joint that it uses is gone.
    pub fn rebound(&self, skeleton: &Skeleton, clips: &[Clip]) -> Result<Arc<Self>, GraphError> {
        let graph = self.graph.source().bind(skeleton, clips)?;
        Ok(Arc::new(Self::new(graph, self.slots.clone(), self.emotes.clone(), self.upper_rest)))
    }

    /// For naming clips, emotes and events before probing.
    pub fn builder() -> RepertoireBuilder {
        RepertoireBuilder::default()
    }

    fn new(
        graph: Arc<BoundGraph>,
        slots: Vec<Slot>,
        emotes: Vec<Emote>,
        upper_rest: Option<StateId>,
    ) -> Self {
        let mut it = Self { graph, slots, emotes, upper_rest, paces: [0.0; 2] };
        let speed = |act| it.graph.gait_speed(it.own(act)?.clips.first()?);
        // A gait without a clip is taken to be this much faster than the one before.
        let walk = speed(Act::Walk).unwrap_or(1.4);
        let run = speed(Act::Run).unwrap_or(walk * 3.0);
        let sprint = speed(Act::Sprint).unwrap_or(run * 1.6);
        it.paces = [walk.midpoint(run), run.midpoint(sprint)];
        it
    }

    /// The graph that a directed [`Animator`](crate::graph::Animator) must play.
    pub fn graph(&self) -> &Arc<BoundGraph> {
        &self.graph
    }

    /// The act whose clips show for this one: itself, a fallback, or none.
    pub fn shown_for(&self, act: Act) -> Option<Act> {
        Some(self.slot(act)?.act)
    }

    /// The clips that show for an act.
    pub fn clips(&self, act: Act) -> &[String] {
        self.slot(act).map_or(&[], |slot| &slot.clips)
    }

    /// Finds an emote, in any case.
    pub fn emote(&self, name: &str) -> Option<EmoteId> {
        self.emotes.iter().position(|emote| emote.name.eq_ignore_ascii_case(name)).map(EmoteId)
    }

    /// The names of the emotes.
    pub fn emotes(&self) -> impl ExactSizeIterator<Item = &str> {
        self.emotes.iter().map(|emote| &*emote.name)
    }

    pub(super) fn slot(&self, act: Act) -> Option<&Slot> {
        std::iter::successors(Some(act), |act| act.fallback()).find_map(|act| self.own(act))
    }

    /// Whether an act is over when its clip is.
    pub(super) fn ends(&self, act: Act) -> bool {
        match act {
            Act::Emote(EmoteId(index)) => self.emotes.get(index).is_none_or(|it| !it.loops),
            act => act.is_brief(),
        }
    }

    fn own(&self, act: Act) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.act == act)
    }
}
