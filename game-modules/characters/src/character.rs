//! The component that plays an animation graph.

use crate::posing::Turn;
use bunraku::anim::Clip;
use bunraku::anim::graph::{Animator, BoundGraph, FiredEvent, Graph, Movement, MovementTracker};
use bunraku::{StateHasher, prelude::*};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// Poses the entity's [`ModelInstance`] from an animation graph.
///
/// The graph's speed, direction and turn rate follow from how the entity's [`Transform`] changes,
/// whoever moves it, and its strides from that transform's scale.
#[derive(Clone, Debug)]
pub struct Character {
    pub(crate) animator: Animator,
    pub(crate) tracker: MovementTracker,
    pub(crate) movement: Movement,
    pub(crate) wanted_velocity: Option<Vec3>,
    /// Whether the tracker last saw its mount's place, and not its own.
    pub(crate) is_riding: bool,
    pub(crate) turn: Turn,
    /// Counts the calls of `teleport`.
    pub(crate) teleports: u32,
    /// An override that could not be played, and is tried again when it is edited.
    pub(crate) faulty_file: Option<Arc<PathBuf>>,
}

impl Character {
    /// Plays a graph that was bound to the entity's model. The seed decides variants and where
    /// gaits begin.
    pub fn new(graph: Arc<BoundGraph>, seed: u64) -> Self {
        Animator::new(graph, seed).into()
    }

    /// Plays [`Graph::auto`]. For many characters, bind that once and share it through
    /// [`Self::new`].
    pub fn auto(model: &Model, seed: u64) -> Result<Self> {
        let graph = Graph::auto(model.clips().iter().map(Clip::name))?;
        Ok(Self::new(graph.bind(model.skeleton(), model.clips())?, seed))
    }

    /// Plays the graph in a file in place of the model's `usual` one. A faulty file is reported as
    /// a warning, and the usual graph plays.
    pub fn overridden(
        usual: &Arc<BoundGraph>,
        file: impl AsRef<Path>,
        model: &Model,
        seed: u64,
    ) -> Self {
        let (graph, fault) = usual.overridden(Graph::load(&file), model.skeleton(), model.clips());
        let faulty_file = fault.is_some().then(|| Arc::new(file.as_ref().to_owned()));
        if let Some(fault) = fault {
            log::warn!("{fault}\n{} plays its usual graph instead", model.name());
        }
        Self { faulty_file, ..Self::new(graph, seed) }
    }

    /// Sets how motion is smoothed, and which steps are teleports.
    #[must_use]
    pub fn with_tracker(self, tracker: MovementTracker) -> Self {
        Self { tracker, ..self }
    }

    /// Its progress through the graph.
    pub fn animator(&self) -> &Animator {
        &self.animator
    }

    /// Its progress through the graph, to steer, restore or retune.
    pub fn animator_mut(&mut self) -> &mut Animator {
        &mut self.animator
    }

    /// Arms the trigger of this name for the next step.
    pub fn trigger(&mut self, name: &str) -> Result<()> {
        let missing =
            || Error::other(format!("the graph has no trigger {name:?}; give one to a transition"));
        self.animator.trigger(self.animator.graph().trigger(name).ok_or_else(missing)?);
        Ok(())
    }

    /// Sets one of the game's own parameters.
    pub fn set(&mut self, name: &str, value: f32) -> Result<()> {
        let missing = || {
            Error::other(format!("the graph has no parameter {name:?}; declare it in `parameters`"))
        };
        self.animator.set(self.animator.graph().parameter(name).ok_or_else(missing)?, value);
        Ok(())
    }

    /// The events of the last step. A system that runs in each step sees each of them once, however
    /// seldom the character is posed.
    pub fn events(&self) -> impl ExactSizeIterator<Item = FiredEvent<'_>> {
        self.animator.events()
    }

    /// How it moved in the last step.
    pub fn movement(&self) -> Movement {
        self.movement
    }

    /// Says whether it is off the ground, where no [`Controller`](crate::Controller) does.
    pub fn set_airborne(&mut self, is_airborne: bool) {
        self.movement.airborne = is_airborne;
    }

    /// Says whether it crouches, where no [`Controller`](crate::Controller) does.
    pub fn set_crouched(&mut self, is_crouched: bool) {
        self.movement.crouched = is_crouched;
    }

    /// Gives the graph a velocity over the ground, in the world, in place of the observed one.
    /// Gaits with root motion need this, as they are what moves the character.
    pub fn set_wanted_velocity(&mut self, velocity: Option<Vec3>) {
        self.wanted_velocity = velocity.filter(|it| it.is_finite());
    }

    /// Makes its next move read as a teleport, however short it is.
    pub fn teleport(&mut self) {
        self.tracker.forget();
        self.teleports = self.teleports.wrapping_add(1);
    }

    /// Whether this frame sampled its pose. If not, the pose is the last frame's with all its
    /// corrections, so a system in [`Stage::Pose`] must not correct it again.
    pub fn is_posed(&self) -> bool {
        self.turn.is_now
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        let animator = &self.animator;
        for layer in 0..animator.graph().layer_count() {
            let state = animator.graph().state_name(animator.state(layer));
            hasher.bytes(state).floats([animator.phase(layer), animator.cycles_played(layer)]);
        }
    }
}

impl From<Animator> for Character {
    fn from(animator: Animator) -> Self {
        Self {
            animator,
            tracker: MovementTracker::default(),
            movement: Movement::default(),
            wanted_velocity: None,
            is_riding: false,
            turn: Turn::default(),
            teleports: 0,
            faulty_file: None,
        }
    }
}
