//! From a model's clips to a graph with a state for each act.

use super::footfalls::footfall;
use super::{Emote, FOOTSTEPS, Repertoire, Slot, Variant, names};
use crate::director::{Act, EmoteId};
use crate::graph::{Clock, Event, Graph, GraphError, Layer, Point, State};
use crate::humanoid::{Bone, Humanoid};
use crate::{Clip, Skeleton};
use std::sync::Arc;

const BODY: &str = "body";
const UPPER_BODY: &str = "upper_body";
const REST: &str = "rest";
/// The time constant of the gaits' blends, which keeps a sudden stop from snapping the pose.
const SMOOTHING: f32 = 0.04;
/// Acts that one state blends by speed. The first of each stands still.
const BLENDS: [(&str, &[Act]); 2] = [
    ("move", &[Act::Idle, Act::Walk, Act::Run, Act::Sprint]),
    ("sneak", &[Act::StealthIdle, Act::StealthWalk, Act::StealthRun]),
];
const LONE_GAITS: [Act; 4] = [Act::Backward, Act::StrafeLeft, Act::StrafeRight, Act::Charge];

/// Changes what [`Repertoire::probe`] would find.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RepertoireBuilder {
    acts: Vec<(Act, Vec<String>)>,
    emotes: Vec<(Emote, String)>,
    events: Vec<Event>,
    layers: Vec<Layer>,
    clock: Clock,
}

impl RepertoireBuilder {
    /// Names the clips of an act, which take turns. With none, the act falls back.
    pub fn act(mut self, act: Act, clips: impl IntoIterator<Item: Into<String>>) -> Self {
        self.acts.retain(|(known, _)| *known != act);
        self.acts.push((act, clips.into_iter().map(Into::into).collect()));
        self
    }

    /// Registers an emote. One that loops goes on until something else happens.
    pub fn emote(mut self, name: impl Into<String>, clip: impl Into<String>, loops: bool) -> Self {
        let name = name.into();
        self.emotes.retain(|(known, _)| !known.name.eq_ignore_ascii_case(&name));
        self.emotes.push((Emote { name, loops }, clip.into()));
        self
    }

    /// Adds an event at `time` seconds into a clip, such as the instant at which a blow lands.
    pub fn event(mut self, name: impl Into<String>, clip: impl Into<String>, time: f32) -> Self {
        self.events.push(Event::new(name, clip, time));
        self
    }

    /// Adds a layer of the game's own on top, which the director leaves alone.
    pub fn layer(mut self, layer: impl Into<Layer>) -> Self {
        self.layers.push(layer.into());
        self
    }

    /// Sets the graph's clock.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// Finds all that was not named, and binds the graph.
    ///
    /// # Errors
    /// If there is no idle, or a named clip does not exist.
    pub fn probe(
        mut self,
        skeleton: &Skeleton,
        clips: &[Clip],
    ) -> Result<Arc<Repertoire>, GraphError> {
        self.complete(&clips.iter().map(Clip::name).collect::<Vec<_>>());
        let humanoid = Humanoid::detect(skeleton);
        let waist = humanoid.joint(Bone::Spine).map(|joint| skeleton.name(joint));
        let mut graph = self.graph(waist)?;
        for (side, event) in FOOTSTEPS {
            let Some(foot) = humanoid.joint(Bone::Foot(side)) else { continue };
            for clip in clips.iter().filter(|clip| self.is_gait(clip.name())) {
                let time = footfall(skeleton, clip, foot);
                graph.events.extend(time.map(|time| Event::new(event, clip.name(), time)));
            }
        }
        let graph = graph.bind(skeleton, clips)?;

        let slot = |(act, clips): (Act, Vec<String>)| {
            let variant = |index| {
                let name = state_name(act, index);
                let upper = waist.and_then(|_| graph.state(UPPER_BODY, &name));
                Some(Variant { body: graph.state(BODY, &name)?, upper })
            };
            let variants: Vec<_> = (0..clips.len()).filter_map(variant).collect();
            (!variants.is_empty()).then_some(Slot { act, clips, variants })
        };
        let slots = self.acts.into_iter().filter_map(slot).collect();
        let emotes = self.emotes.into_iter().map(|(emote, _)| emote).collect();
        let rest = waist.and_then(|_| graph.state(UPPER_BODY, REST));
        Ok(Arc::new(Repertoire::new(graph, slots, emotes, rest)))
    }

    fn complete(&mut self, names: &[&str]) {
        for (name, clip, loops) in names::emotes(names) {
            if !self.emotes.iter().any(|(known, _)| known.name.eq_ignore_ascii_case(name)) {
                self.emotes.push((Emote { name: name.into(), loops }, clip.into()));
            }
        }
        let emotes = self.emotes.iter().enumerate();
        let emotes = emotes.map(|(index, (_, clip))| (Act::Emote(EmoteId(index)), vec![&**clip]));
        for (act, clips) in names::acts(names).into_iter().chain(emotes) {
            if self.acts.iter().all(|(known, _)| *known != act) {
                self.acts.push((act, clips.into_iter().map(Into::into).collect()));
            }
        }
        if self.clip(Act::Backward).is_none() {
            let walk = Vec::from_iter(self.clip(Act::Walk).map(String::from));
            self.acts.retain(|(known, _)| *known != Act::Backward);
            self.acts.push((Act::Backward, walk));
        }
    }

    fn clip(&self, act: Act) -> Option<&str> {
        Some(self.acts.iter().find(|(known, _)| *known == act)?.1.first()?)
    }

    fn is_gait(&self, clip: &str) -> bool {
        let blended = BLENDS.iter().flat_map(|(_, acts)| &acts[1..]);
        blended.chain(&LONE_GAITS).any(|act| self.clip(*act) == Some(clip))
    }

    fn graph(&self, waist: Option<&str>) -> Result<Graph, GraphError> {
        let idle = self.clip(Act::Idle).ok_or_else(|| {
            let repair = "name one \"idle\", or give one to `Act::Idle`";
            GraphError::new("repertoire", "no clip is named like an idle", repair)
        })?;
        let (mut body, mut upper) = (Layer::new(BODY), Layer::new(UPPER_BODY));
        upper.states.push(State::empty(REST));
        for (name, acts) in BLENDS {
            let gaits = acts[1..].iter().filter_map(|act| self.clip(*act));
            let state = gait(name, self.clip(acts[0]).unwrap_or(idle), gaits);
            body.states.push(state.random_start(true));
        }
        let is_blended = |act| BLENDS.iter().any(|(_, acts)| acts.contains(act));
        for (act, clips) in self.acts.iter().filter(|(act, _)| !is_blended(act)) {
            let loops = match *act {
                Act::Emote(EmoteId(index)) => self.emotes.get(index).is_some_and(|it| it.0.loops),
                act => !act.is_brief() && act != Act::Death,
            };
            for (index, clip) in clips.iter().enumerate() {
                let name = state_name(*act, index);
                let is_reversed = *act == Act::Backward && self.clip(Act::Walk) == Some(clip);
                let state = match LONE_GAITS.contains(act) {
                    true if is_reversed => gait(&name, idle, [&**clip]).rate(-1.0),
                    true => gait(&name, idle, [&**clip]),
                    false => State::clip(name, clip).once(!loops),
                };
                upper.states.extend(act.suits_upper_body().then(|| state.clone()));
                body.states.push(state.terminal(*act == Act::Death));
            }
        }
        let mut graph = Graph::new().clock(self.clock).layer(body);
        graph.layers.extend(waist.map(|waist| upper.mask(waist, 1.0)));
        graph.layers.extend(self.layers.iter().cloned());
        graph.events.clone_from(&self.events);
        Ok(graph)
    }
}

fn gait<'a>(name: &str, idle: &str, gaits: impl IntoIterator<Item = &'a str>) -> State {
    let points = [Point::new(idle).speed(0.0)].into_iter().chain(gaits.into_iter().map(Point::new));
    State::blend(name, ["speed"], points).gait(true).smoothing(SMOOTHING)
}

/// Such as `move`, `stun` and `attack(bow) 2`.
fn state_name(act: Act, variant: usize) -> String {
    let name = format!("{act:?}").to_lowercase();
    match BLENDS.iter().find(|(_, acts)| acts.contains(&act)) {
        Some((blend, _)) => (*blend).into(),
        None if variant == 0 => name,
        None => format!("{name} {}", variant + 1),
    }
}
