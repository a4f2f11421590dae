//! The animator that drives the shown model: the workspace's own, or a copy of a character's.

use bunraku::anim::Pose;
use bunraku::anim::graph::{Animator, BoundGraph, Clock, Graph, Scratch, StateId};
use bunraku::{STEP, prelude::*};
use bunraku_characters::Character;
use std::sync::Arc;

/// The seconds for which a transition or an event stays lit.
const AFTERGLOW: f32 = 0.8;
const MOST_EVENTS: usize = 4;

/// The last change of a layer's state.
struct Change {
    from: StateId,
    to: StateId,
    age: f32,
}

pub(in crate::workspace) struct Preview {
    pub(super) is_paused: bool,
    pub(super) speed: f32,
    /// The parameters that every graph has.
    pub(super) built_in: Vec<String>,
    /// The last few events, with their ages.
    heard: Vec<(String, f32)>,
    animator: Animator,
    /// The last graph that had no errors. While the game is followed, the animator plays another.
    own: Arc<BoundGraph>,
    scratch: Scratch,
    /// The part of a step that has passed since the last.
    fraction: f32,
    character: Option<Entity>,
    is_following: bool,
    changes: Vec<Change>,
}

impl Preview {
    /// Shows the rest pose.
    pub(super) fn new(model: &Model) -> Self {
        let own = Graph::new().bind(model.skeleton(), []).expect("an empty graph fits any rig");
        Self {
            is_paused: false,
            speed: 1.0,
            built_in: own.parameters().map(Into::into).collect(),
            heard: Vec::new(),
            animator: Animator::new(Arc::clone(&own), 0),
            own,
            scratch: Scratch::new(model.skeleton()),
            fraction: 0.0,
            character: None,
            is_following: false,
            changes: Vec::new(),
        }
    }

    pub(super) fn start_afresh(&mut self, model: &Model) {
        *self = Self { character: self.character, ..Self::new(model) };
    }

    pub(super) fn attach(&mut self, character: Entity, is_following: bool) {
        (self.character, self.is_following) = (Some(character), is_following);
    }

    pub(in crate::workspace) fn forget_character(&mut self) {
        self.set_following(false);
        self.character = None;
    }

    /// None if it stands for no character of the game.
    pub(super) fn is_following(&self) -> Option<bool> {
        self.character.map(|_| self.is_following)
    }

    pub(super) fn set_following(&mut self, is_following: bool) {
        if std::mem::replace(&mut self.is_following, is_following) && !is_following {
            self.play(Arc::clone(&self.own));
        }
    }

    /// Carries on in an edited graph.
    pub(super) fn play(&mut self, graph: Arc<BoundGraph>) {
        let is_first = self.own.layer_count() == 0;
        (self.own, self.is_following) = (Arc::clone(&graph), false);
        self.changes.clear();
        match is_first {
            true => self.animator = Animator::new(graph, 0),
            false => self.animator.retune(graph),
        }
    }

    pub(super) fn animator(&self) -> &Animator {
        &self.animator
    }

    /// The animator, to steer. That takes it over from the game, and ids must be looked up again.
    pub(super) fn take_over(&mut self) -> &mut Animator {
        self.set_following(false);
        &mut self.animator
    }

    pub(super) fn state(&self, layer: &str, state: &str) -> Option<StateId> {
        self.animator.graph().state(layer, state)
    }

    pub(super) fn parameter(&self, name: &str) -> Option<f32> {
        Some(self.animator.parameter(self.animator.graph().parameter(name)?))
    }

    pub(super) fn set(&mut self, name: &str, value: f32) {
        let animator = self.take_over();
        animator.graph().parameter(name).into_iter().for_each(|it| animator.set(it, value));
    }

    /// Cuts to the start of a state.
    pub(super) fn enter(&mut self, layer: &str, state: &str) {
        let animator = self.take_over();
        animator.graph().state(layer, state).into_iter().for_each(|it| animator.seek(it, 0.0));
    }

    /// The state that was left for this one, and how brightly that is still lit.
    pub(super) fn came_from(&self, to: StateId) -> Option<(&str, f32)> {
        let change = self.changes.iter().find(|change| change.to == to)?;
        let fading_in = if self.animator.state_weight(to) < 1.0 { 1.0 } else { 0.0 };
        let glow = (1.0 - change.age / AFTERGLOW).max(fading_in);
        Some((self.animator.graph().state_name(change.from), glow))
    }

    /// The last few events, each with how brightly it is still lit.
    pub(super) fn heard(&self) -> impl Iterator<Item = (&str, f32)> {
        self.heard.iter().map(|(name, age)| (name.as_str(), (1.0 - age / AFTERGLOW).max(0.0)))
    }

    pub(super) fn advance(&mut self, game: &Context, model: &Model, seconds: f32) {
        self.changes.iter_mut().for_each(|change| change.age += seconds);
        self.heard.iter_mut().for_each(|(_, age)| *age += seconds);
        if self.is_following {
            if self.follow(game, model).is_none() {
                self.forget_character();
            }
        } else if !self.is_paused {
            self.fraction += seconds * self.speed / STEP;
            while self.fraction > 1.0 {
                self.fraction -= 1.0;
                self.step();
            }
        }
    }

    pub(super) fn step(&mut self) {
        let before = self.take_over().clone();
        self.animator.advance(STEP);
        self.note_changes(&before);
    }

    fn follow(&mut self, game: &Context, model: &Model) -> Option<()> {
        let mut query = game.world.query_one::<(&Character, &ModelInstance)>(self.character?);
        let (character, instance) = query.get().ok()?;
        let counts = |it: &Model| (it.skeleton().joint_count(), it.skeleton().morph_weight_count());
        (counts(instance.model()) == counts(model)).then_some(())?;
        let before = std::mem::replace(&mut self.animator, character.animator().clone());
        self.fraction = match self.animator.graph().clock() {
            Clock::Game => game.clocks.step_fraction(),
            Clock::Real => game.clocks.tick_fraction(),
        };
        if !Arc::ptr_eq(before.graph(), self.animator.graph()) {
            self.changes.clear();
        } else if before.snapshot() != self.animator.snapshot() {
            self.note_changes(&before);
        }
        Some(())
    }

    fn note_changes(&mut self, before: &Animator) {
        for layer in 0..self.animator.graph().layer_count() {
            let (from, to) = (before.state(layer), self.animator.state(layer));
            if from != to || self.animator.cycles_played(layer) < before.cycles_played(layer) {
                self.changes.retain(|change| change.to.layer() != layer);
                self.changes.push(Change { from, to, age: 0.0 });
            }
        }
        self.heard.extend(self.animator.events().map(|event| (event.name.to_owned(), 0.0)));
        self.heard.drain(..self.heard.len().saturating_sub(MOST_EVENTS));
    }

    pub(in crate::workspace) fn sample(&mut self, pose: &mut Pose) {
        self.animator.sample(self.fraction, &mut self.scratch, pose);
    }
}
