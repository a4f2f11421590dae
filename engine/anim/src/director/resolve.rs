//! One step: the machines answer, the highest answer wins, and the animator is told.

use super::machines::Activity;
use super::repertoire::{FOOTSTEPS, Repertoire, Variant};
use super::{Act, Cue, Director, State};
use crate::graph::{Animator, Blend, Movement, StateId};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A gait that counts for less than this in the pose makes no footsteps.
const AUDIBLE: f32 = 0.25;
/// The least seconds in which a posture is left, when there is no time to get up properly.
const SCRAMBLE: f32 = 0.35;

/// What the animator was last told.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Showing {
    pub act: Act,
    /// Whether `act` plays from the waist up, over another.
    is_split: bool,
    /// What the legs play.
    legs: Act,
    /// The variants that hits, attacks and all other acts have come to.
    turns: [u32; 3],
}

impl Default for Showing {
    fn default() -> Self {
        Self { act: Act::Idle, is_split: false, legs: Act::Idle, turns: [u32::MAX; 3] }
    }
}

impl Director {
    /// Steps the machines and then the animator, in place of [`Animator::set_movement`] and
    /// [`Animator::advance`]. An animator with another graph than the repertoire's is moved onto
    /// that one; to change the graph, use [`Self::retune`].
    pub fn advance(&mut self, animator: &mut Animator, movement: &Movement, seconds: f32) {
        if !Arc::ptr_eq(animator.graph(), self.repertoire.graph()) {
            animator.retune(Arc::clone(self.repertoire.graph()));
        }
        self.cues.clear();
        if seconds > 0.0 {
            let (state, repertoire) = (&mut self.state, &*self.repertoire);
            self.cues.extend(state.step_machines(repertoire, animator, movement, seconds));
            if let Some((act, beneath)) = state.resolve(repertoire) {
                let is_stealthy = state.is_stealthy || movement.crouched;
                let mut stage = Stage { repertoire, animator, is_stealthy };
                state.showing.show(&mut stage, act, beneath, state.requested == Some(act));
            }
            state.requested = None;
        }
        animator.set_movement(movement);
        animator.advance(seconds);
        for event in animator.events().filter(|event| event.weight >= AUDIBLE) {
            let foot = FOOTSTEPS.into_iter().find(|(_, name)| *name == event.name);
            self.cues.extend(foot.map(|(side, _)| Cue::Footstep(side)));
        }
    }
}

impl State {
    fn step_machines(
        &mut self,
        repertoire: &Repertoire,
        animator: &Animator,
        movement: &Movement,
        seconds: f32,
    ) -> Option<Cue> {
        let (Showing { act: top, is_split, legs, .. }, requested) = (self.showing, self.requested);
        let layer_of = |act| match repertoire.upper_rest {
            Some(upper) if is_split && act == top => Some(upper.layer()),
            _ => (act == legs).then_some(0),
        };
        let has_played = |act| layer_of(act).is_some_and(|it| animator.cycles_played(it) >= 1.0);
        let is_over = |act| {
            repertoire.slot(act).is_none()
                || repertoire.ends(act) && requested != Some(act) && has_played(act)
        };

        let on_foot = self.locomotion.act;
        let paces = repertoire.paces.map(|pace| pace * animator.scale());
        let has_lapsed = is_over(on_foot) || layer_of(on_foot).is_none();
        let cue = self.locomotion.step(movement, paces, has_lapsed, seconds);

        let is_free = !self.is_dead && self.mount.ride.is_none();
        let action = self.combat.answer(false).filter(|act| is_free && !is_over(*act));
        self.combat.keep(action);
        if !is_free || self.combat.answer(false).is_some() {
            self.activity = Activity::default();
        }
        self.activity.step(self.locomotion.is_under_way(), is_over);
        cue.filter(|_| is_free)
    }

    /// The highest answer that the model has a clip for, and what the legs would do without it.
    fn resolve(&self, repertoire: &Repertoire) -> Option<(Act, Act)> {
        let locomotion = &self.locomotion;
        let answers = [
            self.is_dead.then_some(Act::Death),
            self.mount.answer(locomotion.is_fast),
            self.combat.answer(locomotion.is_under_way() || locomotion.act == Act::Land),
            self.activity.action,
            self.activity.posture(),
            Some(locomotion.act),
        ];
        let winner = answers.into_iter().flatten().find(|act| repertoire.slot(*act).is_some())?;
        let under_way = locomotion.is_under_way().then_some(locomotion.act);
        Some((winner, self.activity.posture().or(under_way).unwrap_or(Act::Idle)))
    }
}

impl Showing {
    fn turn(&mut self, act: Act) -> &mut u32 {
        &mut self.turns[match act {
            Act::Hit => 0,
            Act::Attack(_) => 1,
            _ => 2,
        }]
    }

    fn show(&mut self, stage: &mut Stage<'_>, act: Act, beneath: Act, is_requested: bool) {
        let is_new = is_requested || act != self.act;
        *self.turn(act) = self.turn(act).wrapping_add(is_requested.into());
        let Some(variant) = stage.variant(act, *self.turn(act)) else { return };
        // Once the legs have left an act, they do not come back to it midway.
        let upper = variant.upper.filter(|_| beneath != Act::Idle || self.is_split && !is_new);
        match (upper, stage.repertoire.upper_rest) {
            (Some(upper), _) if is_new => stage.play(upper, act),
            (Some(upper), _) if !self.is_split => {
                stage.animator.seek(upper, stage.animator.phase(0));
            }
            (None, Some(rest)) if self.is_split => stage.play(rest, act),
            _ => {}
        }
        if self.act == Act::Death && is_new {
            stage.animator.seek(variant.body, 0.0);
        }

        let legs = if upper.is_some() { beneath } else { act };
        if let Some(Variant { body, .. }) = stage.variant(legs, *self.turn(legs)) {
            if body != stage.animator.state(0) || is_requested && upper.is_none() {
                let is_down = matches!(self.legs, Act::Lower(_) | Act::Rest(_));
                let fade = if is_down && !matches!(legs, Act::Rise(_)) { SCRAMBLE } else { 0.0 };
                stage.animator.play(body, legs.fade().max(fade), Blend::Crossfade);
            }
            self.legs = legs;
        }
        (self.act, self.is_split) = (act, upper.is_some());
    }
}

struct Stage<'a> {
    repertoire: &'a Repertoire,
    animator: &'a mut Animator,
    is_stealthy: bool,
}

impl Stage<'_> {
    fn variant(&self, act: Act, turn: u32) -> Option<Variant> {
        let stealthy = act.stealthy().filter(|_| self.is_stealthy);
        let slot = stealthy.into_iter().chain([act]).find_map(|act| self.repertoire.slot(act))?;
        Some(slot.variants[turn as usize % slot.variants.len()])
    }

    fn play(&mut self, state: StateId, act: Act) {
        self.animator.play(state, act.fade(), Blend::Crossfade);
    }
}
