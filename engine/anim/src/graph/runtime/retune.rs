//! Moving a running animator onto an edited graph.

use super::machine::{Entry, Machine};
use super::play::Play;
use super::{Animator, Inputs, Progress};
use crate::graph::BoundGraph;
use crate::graph::bind::BoundLayer;
use std::sync::Arc;

impl Animator {
    /// Carries on in another graph for the same rig. Parameters, triggers, layers and states that
    /// keep their names keep their values, phases and fades; a layer whose current state is gone
    /// starts afresh. The last step's events are dropped, and ids must be looked up again.
    pub fn retune(&mut self, graph: Arc<BoundGraph>) {
        let (old_graph, old) = (&self.graph, &self.progress);
        let parameters = graph.parameters.iter().map(|(name, first)| {
            old_graph.parameter(name).map_or(*first, |id| old.inputs.parameters[id.0])
        });
        let inputs = Inputs { parameters: parameters.collect(), scale: old.inputs.scale };
        let armed = old.armed.iter().filter_map(|index| graph.trigger(&old_graph.triggers[*index]));
        let armed = armed.map(|trigger| trigger.0).collect();
        let mut dice = old.dice.clone();
        let machines = graph.layers.iter().map(|layer| {
            let index = old_graph.layer(&layer.name);
            let kept = index.and_then(|it| old.machines[it].moved(&old_graph.layers[it], layer));
            kept.unwrap_or_else(|| Machine::new(layer, &inputs, &mut dice))
        });
        let machines = machines.collect();
        let progress = Progress { inputs, armed, dice, machines, ..*old };
        *self = Self::from_parts(graph, progress);
    }
}

impl Machine {
    /// `None` if the current state is gone. If an outgoing one is, the fade ends at once.
    fn moved(&self, from: &BoundLayer, to: &BoundLayer) -> Option<Self> {
        let find = |state: usize| to.state(&from.states[state].name);
        let move_play = |play: &Play| {
            let state = find(play.state)?;
            let lead = if play.lead < to.states[state].points.len() { play.lead } else { 0 };
            Some(Play { state, lead, ..*play })
        };
        let current = move_play(self.current())?;
        let request =
            self.request.and_then(|entry| Some(Entry { state: find(entry.state)?, ..entry }));
        let (plays, inertia) = match self.plays.iter().map(move_play).collect() {
            Some(plays) => (plays, self.inertia),
            None => (vec![Play { fade: 0.0, ..current }], None),
        };
        Some(Self { plays, inertia, request, ..*self })
    }
}
