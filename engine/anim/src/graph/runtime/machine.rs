//! One layer's stack of plays. Each fades in over all those before it, which go on as they were, so
//! an interruption changes nothing at the instant that it happens.

use super::play::{Play, Span};
use super::{Dice, Inputs};
use crate::graph::bind::{BoundLayer, BoundTransition};
use crate::graph::phase::{self, Phase};
use crate::graph::{Blend, RootMotion};
use crate::pose::share;
use serde::{Deserialize, Serialize};

/// One more pushes out the lightest.
pub(super) const MOST_PLAYS: usize = 12;
/// Over more plays than this, inertialization would cost more than it is worth.
pub(super) const MOST_FROZEN: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Machine {
    /// The oldest first; never empty.
    pub plays: Vec<Play>,
    pub inertia: Option<Inertia>,
    pub request: Option<Entry>,
    /// The layer's weight at both ends of the last step.
    pub weight: [f32; 2],
    /// Its own root motion in the last step.
    pub root_motion: RootMotion,
}

/// An inertialization under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Inertia {
    /// The number of plays that stopped when it began. The next is the one that took over.
    pub frozen: usize,
    /// The length of their last step.
    pub old_step: f32,
    /// Their root motion in a second.
    pub old_velocity: RootMotion,
    /// The first step of the play that took over, and its length; 0 until that is taken.
    pub new_span: Span,
    pub new_step: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub state: usize,
    pub duration: f32,
    pub blend: Blend,
}

impl Machine {
    pub(super) fn new(layer: &BoundLayer, inputs: &Inputs, dice: &mut Dice) -> Self {
        let mut plays = Vec::with_capacity(MOST_PLAYS);
        plays.push(Play::new(0, &layer.states[0], inputs, dice));
        let weight = [layer_weight(layer, inputs); 2];
        Self { plays, inertia: None, request: None, weight, root_motion: RootMotion::NONE }
    }

    pub(super) fn reserve(&mut self) {
        self.plays.reserve_exact(MOST_PLAYS - self.plays.len());
    }

    pub(super) fn current(&self) -> &Play {
        self.plays.last().expect("a layer is always in a state")
    }

    /// The index of the first play that still moves.
    pub(super) fn first_live(&self) -> usize {
        self.inertia.as_ref().map_or(0, |inertia| inertia.frozen)
    }

    fn exits<'a>(
        &self,
        layer: &'a BoundLayer,
    ) -> impl Iterator<Item = &'a BoundTransition> + use<'a> {
        layer.states[self.current().state].exits.iter().map(|exit| &layer.transitions[*exit])
    }

    /// The state that was asked for, or that of the first transition that is ready.
    pub(super) fn choose(
        &mut self,
        layer: &BoundLayer,
        inputs: &Inputs,
        armed: &[usize],
    ) -> Option<Entry> {
        let is_terminal = layer.states[self.current().state].terminal;
        let played = self.current().played;
        self.request.take().filter(|_| !is_terminal).or_else(|| {
            let exit = self.exits(layer).find(|exit| {
                played >= exit.exit_time
                    && exit.trigger.is_none_or(|trigger| armed.contains(&trigger))
                    && exit.conditions_hold(&inputs.parameters)
            })?;
            Some(Entry { state: exit.to, duration: exit.duration, blend: exit.blend })
        })
    }

    /// Whether a transition wants the trigger later in the current state.
    pub(super) fn awaits(&self, layer: &BoundLayer, trigger: usize) -> bool {
        let played = self.current().played;
        self.exits(layer).any(|exit| exit.trigger == Some(trigger) && played < exit.exit_time)
    }

    pub(super) fn enter(
        &mut self,
        layer: &BoundLayer,
        entry: Entry,
        last_step: f32,
        inputs: &Inputs,
        dice: &mut Dice,
    ) {
        let state = &layer.states[entry.state];
        let mut play = Play { fade: entry.duration, ..Play::new(entry.state, state, inputs, dice) };
        if let Some(phase) = self.gait_phase(layer, inputs).filter(|_| state.gait) {
            play.put(state, phase::wrap(phase * direction(state.rate(&inputs.parameters))), inputs);
            play.fresh = false;
        }
        let frozen = self.plays.len();
        if entry.blend == Blend::Inertialize && self.inertia.is_none() && frozen <= MOST_FROZEN {
            let old_velocity =
                self.root_motion.times(if last_step > 1e-9 { 1.0 / last_step } else { 0.0 });
            let (old_step, new_span) = (last_step, play.span);
            self.inertia =
                Some(Inertia { frozen, old_step, old_velocity, new_span, new_step: 0.0 });
        } else if frozen == MOST_PLAYS {
            self.drop_covered();
        }
        if self.plays.len() == MOST_PLAYS {
            self.drop_lightest();
        }
        self.plays.push(play);
    }

    /// The phase of the newest gait, as it would be if that played forward.
    fn gait_phase(&self, layer: &BoundLayer, inputs: &Inputs) -> Option<Phase> {
        let live = &self.plays[self.first_live()..];
        let play = live.iter().rfind(|play| layer.states[play.state].gait)?;
        Some(play.span.phase[1] * direction(layer.states[play.state].rate(&inputs.parameters)))
    }

    pub(super) fn cut(
        &mut self,
        layer: &BoundLayer,
        state: usize,
        place: Phase,
        inputs: &Inputs,
        dice: &mut Dice,
    ) {
        let mut play = match *self.current() {
            current if current.state == state => Play { fade: 0.0, ..current },
            _ => Play::new(state, &layer.states[state], inputs, dice),
        };
        play.begin(&layer.states[state], inputs, 0.0);
        play.put(&layer.states[state], place, inputs);
        self.plays.clear();
        self.plays.push(play);
        (self.inertia, self.request, self.root_motion) = (None, None, RootMotion::NONE);
    }

    /// Forgets the plays under one that has faded in.
    pub(super) fn drop_covered(&mut self) {
        let covering = self.plays.iter().rposition(Play::has_faded_in);
        if let Some(covering) = covering.filter(|index| *index >= self.first_live().max(1)) {
            self.plays.drain(..covering);
            self.inertia = None;
        }
    }

    fn drop_lightest(&mut self) {
        let weights = self.weights(|play| play.weight_at(1.0));
        let first = self.inertia.as_ref().map_or(0, |inertia| inertia.frozen + 1);
        let lightest = (first..self.plays.len()).min_by(|a, b| weights[*a].total_cmp(&weights[*b]));
        self.plays.remove(lightest.expect("few plays are frozen"));
        self.plays[0].fade = 0.0;
    }

    /// Each live play's share of the layer; what is missing from 1 belongs to the frozen ones.
    pub(super) fn weights(&self, fade: impl Fn(&Play) -> f32) -> [f32; MOST_PLAYS] {
        let (mut weights, mut left) = ([0.0; MOST_PLAYS], 1.0);
        for index in (self.first_live()..self.plays.len()).rev() {
            weights[index] = if index == 0 { left } else { left * fade(&self.plays[index]) };
            left -= weights[index];
        }
        weights
    }
}

pub(super) fn layer_weight(layer: &BoundLayer, inputs: &Inputs) -> f32 {
    share(layer.weight * layer.weight_parameter.map_or(1.0, |index| inputs.parameters[index]))
}

fn direction(rate: f32) -> Phase {
    if rate < 0.0 { -1 } else { 1 }
}
