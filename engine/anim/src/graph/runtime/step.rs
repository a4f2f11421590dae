//! One fixed step: transitions, time, events and root motion.

use super::events::Listener;
use super::machine::{MOST_PLAYS, Machine, layer_weight};
use super::play::Play;
use super::{Animator, Inputs, LARGEST, Progress};
use crate::graph::bind::{BoundClip, BoundLayer};
use crate::graph::{ParameterId, RootMode, RootMotion};

impl Animator {
    /// Takes at most one transition in each layer, and then moves on by `seconds`. The results are
    /// in [`Animator::events`] and [`Animator::root_motion`]; no pose is computed.
    ///
    /// A step that is not positive is a pause: the pose holds, and triggers stay armed.
    pub fn advance(&mut self, seconds: f32) {
        let seconds = if seconds > 0.0 { seconds.min(LARGEST) } else { 0.0 };
        if seconds > 0.0 {
            self.take_transitions();
        }
        self.crossings.clear();
        self.move_layers(seconds);
        self.progress.last_step = seconds;
    }

    fn take_transitions(&mut self) {
        let Progress { inputs, armed, dice, last_step, machines, .. } = &mut self.progress;
        let mut entered = 0_u64;
        for (index, (machine, layer)) in machines.iter_mut().zip(&self.graph.layers).enumerate() {
            if let Some(entry) = machine.choose(layer, inputs, armed) {
                machine.enter(layer, entry, *last_step, inputs, dice);
                entered |= 1 << index;
            }
        }
        armed.retain(|trigger| {
            let mut layers = machines.iter().zip(&self.graph.layers).enumerate();
            layers
                .any(|(index, (it, layer))| entered >> index & 1 == 0 && it.awaits(layer, *trigger))
        });
    }

    fn move_layers(&mut self, seconds: f32) {
        let (graph, Progress { inputs, machines, .. }) = (&*self.graph, &mut self.progress);
        let (mut root_motion, mut alive) = (RootMotion::NONE, 1.0);
        for (index, (machine, layer)) in machines.iter_mut().zip(&graph.layers).enumerate() {
            let weight =
                if seconds > 0.0 { layer_weight(layer, inputs) * alive } else { machine.weight[1] };
            machine.weight = [machine.weight[1], weight];
            let shares = machine.step(layer, inputs, seconds);
            let listener = Listener { index, layer, clips: &graph.clips, weight };
            listener.listen(machine, &shares, &mut self.crossings);
            if let Some(root) = graph.root.as_ref().filter(|_| !layer.additive) {
                machine.root_motion =
                    machine.blend_root_motion(layer, &graph.clips, root_motion, seconds);
                root_motion =
                    root_motion.lerp(machine.root_motion, weight * layer.mask.weight(root.joint));
            }
            if index == 0 && layer.states[machine.current().state].terminal {
                alive = 1.0 - machine.current().weight_at(1.0);
            }
        }
        self.progress.root_motion =
            RootMotion::new(root_motion.travel() * inputs.scale, root_motion.turn());
    }
}

impl Machine {
    /// Moves the live plays, and returns the share of the layer that each had during the step.
    fn step(&mut self, layer: &BoundLayer, inputs: &Inputs, seconds: f32) -> [f32; MOST_PLAYS] {
        self.drop_covered();
        let (first, mut cadences) = (self.first_live(), [0.0; MOST_PLAYS]);
        let speed = inputs.parameters[ParameterId::SPEED.0] / inputs.scale;
        for (play, cadence) in self.plays.iter_mut().zip(&mut cadences).skip(first) {
            let state = &layer.states[play.state];
            let mix = play.begin(state, inputs, seconds);
            *cadence = state.cadence(mix, speed) * state.rate(&inputs.parameters);
        }
        let shares = self.weights(Play::mean_weight);
        self.keep_gaits_in_step(layer, &shares, &mut cadences);
        for (play, cadence) in self.plays.iter_mut().zip(cadences).skip(first) {
            let (state, seconds) = (&layer.states[play.state], f64::from(seconds));
            play.go(
                state,
                f64::from(cadence) * seconds,
                f64::from(state.rate(&inputs.parameters)) * seconds,
            );
        }
        if let Some(inertia) = self.inertia.as_mut().filter(|inertia| inertia.new_step == 0.0) {
            (inertia.new_span, inertia.new_step) = (self.plays[first].span, seconds);
        }
        shares
    }

    /// Gives all gaits their weighted mean cadence.
    fn keep_gaits_in_step(&self, layer: &BoundLayer, shares: &[f32], cadences: &mut [f32]) {
        let live = self.first_live()..self.plays.len();
        let gaits = live.filter(|index| layer.states[self.plays[*index].state].gait);
        if gaits.clone().nth(1).is_some() {
            let share = |index: usize| shares[index].max(1e-9);
            let sum: f32 = gaits.clone().map(|index| share(index) * cadences[index].abs()).sum();
            let mean = sum / gaits.clone().map(share).sum::<f32>();
            gaits.for_each(|index| cadences[index] = mean.copysign(cadences[index]));
        }
    }

    /// An empty state passes on the motion from `below`, as it does the pose.
    fn blend_root_motion(
        &self,
        layer: &BoundLayer,
        clips: &[BoundClip],
        below: RootMotion,
        seconds: f32,
    ) -> RootMotion {
        let mut total =
            self.inertia.as_ref().map_or(RootMotion::NONE, |it| it.old_velocity.times(seconds));
        for (index, play) in self.plays.iter().enumerate().skip(self.first_live()) {
            let state = &layer.states[play.state];
            let motion = match state.root_motion {
                _ if state.points.is_empty() => below,
                RootMode::Off => RootMotion::NONE,
                _ => play.root_motion(state, clips),
            };
            total = total.lerp(motion, if index == 0 { 1.0 } else { play.mean_weight() });
        }
        total
    }
}
