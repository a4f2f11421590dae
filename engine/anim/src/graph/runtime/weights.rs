//! How much each layer, state and clip counts in the pose at the end of the last step.

use super::Animator;
use crate::graph::StateId;

impl Animator {
    /// A layer's weight, from 0 to 1.
    pub fn layer_weight(&self, layer: usize) -> f32 {
        self.progress.machines[layer].weight[1]
    }

    /// A state's share of its layer. The shares of a layer sum to 1; in an inertialization, the old
    /// states have what the new one would lack in a crossfade.
    pub fn state_weight(&self, state: StateId) -> f32 {
        let plays = self.progress.machines[state.layer].plays.iter().enumerate();
        plays.fold(0.0, |below, (index, play)| {
            let fade = if index == 0 { 1.0 } else { play.weight_at(1.0) };
            below + (f32::from(play.state == state.state) - below) * fade
        })
    }

    /// The points of a blend that count, or the variant that was drawn, by index and with their
    /// shares of the state. A state that is not playing has none.
    pub fn point_weights(&self, state: StateId) -> impl Iterator<Item = (usize, f32)> {
        let plays = &self.progress.machines[state.layer].plays;
        let newest = plays.iter().rfind(|play| play.state == state.state);
        let bound = &self.graph.layers[state.layer].states[state.state];
        newest.map(|play| play.mix(bound)).unwrap_or_default().iter()
    }
}
