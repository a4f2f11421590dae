//! Clips that a trigger plays once.

use crate::graph::data::setters;
use crate::graph::{Blend, Layer, RootMode, State, Transition};

/// A state that the trigger of the same name plays once, from any other.
#[derive(Clone, Debug)]
pub struct OneShot {
    state: State,
    fade_in: f32,
    fade_out: f32,
    exit_time: f32,
    blend: Blend,
}

impl OneShot {
    /// Plays one of `clips` to its end, fading in over 0.1 seconds and out over 0.2.
    pub fn new(name: impl Into<String>, clips: impl IntoIterator<Item: Into<String>>) -> Self {
        let state = State::variants(name, clips).once(true);
        Self { state, fade_in: 0.1, fade_out: 0.2, exit_time: 1.0, blend: Blend::Crossfade }
    }

    /// The one-shot `death`, which outranks everything and holds its last frame until a reset.
    pub fn death(clips: impl IntoIterator<Item: Into<String>>) -> Self {
        let mut death = Self::new("death", clips);
        death.state.terminal = true;
        death
    }

    setters!(fade_in: f32, fade_out: f32, exit_time: f32, blend: Blend;);

    /// Sets the state's rate.
    #[must_use]
    pub fn rate(self, rate: f32) -> Self {
        Self { state: self.state.rate(rate), ..self }
    }

    /// Sets the state's root motion.
    #[must_use]
    pub fn root_motion(self, mode: RootMode) -> Self {
        Self { state: self.state.root_motion(mode), ..self }
    }
}

impl Layer {
    /// Adds a one-shot that returns to the layer's first state. It ranks below the triggers added
    /// before it, and above transitions that have no trigger.
    #[must_use]
    pub fn one_shot(mut self, shot: OneShot) -> Self {
        let OneShot { state, fade_in, fade_out, exit_time, blend } = shot;
        let entry = Transition::to(&state.name).trigger(&state.name).duration(fade_in).blend(blend);
        let triggered = self.transitions.iter().take_while(|it| it.trigger.is_some()).count();
        self.transitions.insert(if state.terminal { 0 } else { triggered }, entry);
        if let Some(home) = self.states.first().filter(|_| !state.terminal) {
            let exit = Transition::to(&home.name).from([&state.name]).exit_time(exit_time);
            self.transitions.push(exit.duration(fade_out).blend(blend));
        }
        self.state(state)
    }
}

/// A masked layer of one-shots, such as a wave or a recoil, over whatever the body is doing.
#[derive(Clone, Debug)]
pub struct ActionLayer(Layer);

impl ActionLayer {
    /// Drives `joints` and their descendants. Between actions, in the state `rest`, it plays nothing.
    pub fn new(name: impl Into<String>, joints: impl IntoIterator<Item: Into<String>>) -> Self {
        let mut layer = Layer::new(name).state(State::empty("rest"));
        layer.mask = Some(joints.into_iter().map(|joint| (joint.into(), 1.0)).collect());
        Self(layer)
    }

    /// Loops a clip between actions.
    #[must_use]
    pub fn resting(mut self, clip: impl Into<String>) -> Self {
        self.0.states[0].clips = vec![clip.into()];
        self
    }

    /// Adds each clip's change since its first frame, instead of replacing the pose.
    #[must_use]
    pub fn additive(self) -> Self {
        Self(self.0.additive(true))
    }

    /// Adds an action, ranked below those before it.
    #[must_use]
    pub fn action(self, action: OneShot) -> Self {
        Self(self.0.one_shot(action))
    }
}

impl From<ActionLayer> for Layer {
    fn from(actions: ActionLayer) -> Self {
        actions.0
    }
}
