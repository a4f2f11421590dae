//! The checks of a graph that need no rig.

use super::data::{Unknown, is_parameter_name};
use super::fault::{Faults, nearest};
use super::movement::BUILT_IN;
use super::{Fault, Graph, Layer, Point, Role, State, Transition};
use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

const MOST_LAYERS: usize = 32;
const MOST_STATES: usize = 1024;
const MOST_TRANSITIONS: usize = 4096;
const MOST_POINTS: usize = 32;

const ANY: RangeInclusive<f32> = -1e6..=1e6;
const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=1e6;
const SHARE: RangeInclusive<f32> = 0.0..=1.0;

const GRAPH_FIELDS: &str = "version auto roles clock root feet parameters layers events";
const EVENT_FIELDS: &str = "name clip time";
const LAYER_FIELDS: &str = "name weight weight_parameter additive mask morphs states transitions";
const STATE_FIELDS: &str = "name clips blend smoothing once rate rate_parameter start random_start \
                            gait speed root_motion reference terminal position points";
const POINT_FIELDS: &str = "clip at speed offset own_pace";
const TRANSITION_FIELDS: &str = "from to when trigger exit_time duration blend";

impl Graph {
    /// Every fault that shows without a rig. Unknown fields are warnings.
    pub fn validate(&self) -> Vec<Fault> {
        let mut validator = Validator { graph: self, faults: Faults::default() };
        validator.graph();
        validator.faults.0
    }
}

struct Validator<'a> {
    graph: &'a Graph,
    faults: Faults,
}

impl Validator<'_> {
    fn graph(&mut self) {
        let graph = self.graph;
        self.unknown("", &graph.unknown, GRAPH_FIELDS);
        self.roles();
        for (name, value) in &graph.parameters {
            let at = format!("parameters.{name}");
            self.number(&at, Some(*value), ANY);
            if !is_parameter_name(name) {
                self.faults.error(at, "this is not a name", "use letters, digits and `_`");
            }
        }
        self.count("layers", graph.layers.len(), MOST_LAYERS);
        self.unique("layers", graph.layers.iter().map(|layer| &*layer.name));
        graph.layers.iter().take(MOST_LAYERS).for_each(|layer| self.layer(layer));
        for (index, event) in graph.events.iter().enumerate() {
            self.unknown(&format!("events[{index}]."), &event.unknown, EVENT_FIELDS);
            self.number(&format!("events[{index}].time"), Some(event.time), NOT_NEGATIVE);
            if event.name.trim().is_empty() {
                self.faults.error(format!("events[{index}].name"), "it is blank", "name the event");
            }
        }
    }

    fn roles(&mut self) {
        let known = || Role::ALL.iter().map(|role| role.name());
        for name in self.graph.roles.keys().filter(|name| !known().any(|it| it == *name)) {
            let nearest = nearest(name, known()).map_or("", |(nearest, _)| nearest);
            let repair = format!("use one such as `{nearest}`");
            self.faults.warn(format!("roles.{name}"), "this role is unknown and ignored", repair);
        }
        if !self.graph.auto && !self.graph.roles.is_empty() {
            self.faults.warn("roles", "they have no effect", "set `auto = true`, or remove them");
        }
    }

    fn layer(&mut self, layer: &Layer) {
        let at = format!("layers[{:?}]", layer.name);
        self.unknown(&format!("{at}."), &layer.unknown, LAYER_FIELDS);
        self.number(&format!("{at}.weight"), Some(layer.weight), SHARE);
        self.parameter(&format!("{at}.weight_parameter"), layer.weight_parameter.as_ref());
        for (joint, weight) in layer.mask.iter().flatten() {
            self.number(&format!("{at}.mask[{joint:?}]"), Some(*weight), SHARE);
        }
        let is_closed = |mask: &BTreeMap<_, f32>| mask.values().all(|w| *w == 0.0);
        if layer.mask.as_ref().is_some_and(is_closed) && !layer.morphs {
            let repair = "give a joint a weight above 0, or remove the mask";
            self.faults.error(format!("{at}.mask"), "it lets nothing through", repair);
        }
        if layer.states.is_empty() {
            self.faults.error(format!("{at}.states"), "there are none", "add a state");
        }
        self.count(&format!("{at}.states"), layer.states.len(), MOST_STATES);
        self.count(&format!("{at}.transitions"), layer.transitions.len(), MOST_TRANSITIONS);
        self.unique(&format!("{at}.states"), layer.states.iter().map(|state| &*state.name));
        for state in &layer.states {
            self.state(&format!("{at}.states[{:?}]", state.name), layer, state);
        }
        for (index, transition) in layer.transitions.iter().enumerate().take(MOST_TRANSITIONS) {
            self.transition(&format!("{at}.transitions[{index}]"), layer, transition);
        }
    }

    fn state(&mut self, at: &str, layer: &Layer, state: &State) {
        self.unknown(&format!("{at}."), &state.unknown, STATE_FIELDS);
        self.number(&format!("{at}.rate"), Some(state.rate), ANY);
        self.number(&format!("{at}.start"), state.start, SHARE);
        self.number(&format!("{at}.speed"), state.speed, NOT_NEGATIVE);
        self.number(&format!("{at}.smoothing"), Some(state.smoothing), NOT_NEGATIVE);
        self.parameter(&format!("{at}.rate_parameter"), state.rate_parameter.as_ref());
        if state.gait && state.once {
            self.faults.error(format!("{at}.once"), "a gait loops", "remove `once` or `gait`");
        }
        if state.speed.is_some() && !(state.gait && state.points.is_empty()) {
            let repair = "set `gait = true`, and in a blend give each point its own speed";
            self.faults.warn(format!("{at}.speed"), "it has no effect", repair);
        }
        if state.reference.is_some() && !layer.additive {
            let repair = "make the layer additive, or remove it";
            self.faults.warn(format!("{at}.reference"), "it has no effect", repair);
        }
        if !state.blend.is_empty() || !state.points.is_empty() {
            self.blend(at, state);
        }
    }

    fn blend(&mut self, at: &str, state: &State) {
        if !state.clips.is_empty() {
            let problem = "a state has either clips or a blend";
            self.faults.error(format!("{at}.clips"), problem, "make the clips points");
        }
        if !(1..=2).contains(&state.blend.len()) {
            let problem = format!("it names {} parameters", state.blend.len());
            self.faults.error(format!("{at}.blend"), problem, "name one or two");
        }
        for name in &state.blend {
            self.parameter(&format!("{at}.blend"), Some(name));
        }
        if state.points.is_empty() {
            self.faults.error(format!("{at}.points"), "there are none", "add a point");
        }
        self.count(&format!("{at}.points"), state.points.len(), MOST_POINTS);
        for (index, point) in state.points.iter().enumerate().take(MOST_POINTS) {
            let at = format!("{at}.points[{index}]");
            self.point(&at, state, point);
            let twin = state.points[..index].iter().position(|other| other.at == point.at);
            if let Some(twin) = twin.filter(|_| !point.at.is_empty()) {
                let problem = format!("point {twin} is at the same place");
                self.faults.error(format!("{at}.at"), problem, "move or remove one of them");
            }
        }
    }

    fn point(&mut self, at: &str, state: &State, point: &Point) {
        self.unknown(&format!("{at}."), &point.unknown, POINT_FIELDS);
        self.number(&format!("{at}.speed"), point.speed, NOT_NEGATIVE);
        self.number(&format!("{at}.offset"), point.offset, SHARE);
        point.at.iter().for_each(|value| self.number(&format!("{at}.at"), Some(*value), ANY));
        if point.at.len() != state.blend.len() && !(state.gait && point.at.is_empty()) {
            let problem = format!("it has {} values, not {}", point.at.len(), state.blend.len());
            self.faults.error(format!("{at}.at"), problem, "give one for each blend parameter");
        }
        if point.speed.is_some() && !state.gait {
            let repair = "set `gait = true` in the state, or remove it";
            self.faults.warn(format!("{at}.speed"), "it has no effect", repair);
        }
    }

    fn transition(&mut self, at: &str, layer: &Layer, transition: &Transition) {
        self.unknown(&format!("{at}."), &transition.unknown, TRANSITION_FIELDS);
        self.number(&format!("{at}.duration"), Some(transition.duration), NOT_NEGATIVE);
        self.number(&format!("{at}.exit_time"), transition.exit_time, NOT_NEGATIVE);
        for (index, condition) in transition.when.iter().enumerate() {
            self.parameter(&format!("{at}.when[{index}]"), Some(&condition.parameter));
            self.number(&format!("{at}.when[{index}]"), Some(condition.value), ANY);
        }
        if transition.trigger.as_ref().is_some_and(|name| name.trim().is_empty()) {
            self.faults.error(format!("{at}.trigger"), "it is blank", "name it, or remove it");
        }
        self.find_state(&format!("{at}.to"), layer, &transition.to);
        for name in &transition.from {
            let Some(state) = self.find_state(&format!("{at}.from"), layer, name) else { continue };
            if state.terminal || state.rate == 0.0 && transition.exit_time > Some(0.0) {
                let why = if state.terminal { "is terminal" } else { "is held at rate 0" };
                let problem = format!("it is never taken from {name:?}, which {why}");
                self.faults.warn(
                    format!("{at}.from"),
                    problem,
                    "change the state, or leave it out",
                );
            }
        }
        let waits = transition.trigger.is_some() || transition.exit_time.is_some();
        if !waits && transition.when.is_empty() {
            let repair = "add `when`, `trigger` or `exit_time`";
            self.faults.error(at, "it would be taken in every step", repair);
        }
    }

    fn find_state<'a>(&mut self, at: &str, layer: &'a Layer, name: &str) -> Option<&'a State> {
        let state = layer.states.iter().find(|state| state.name == name);
        if state.is_none() {
            self.faults.missing(at, "state", name, layer.states.iter().map(|state| &*state.name));
        }
        state
    }

    fn parameter(&mut self, at: &str, name: Option<&String>) {
        let (built_in, declared) = (BUILT_IN.map(|(name, _)| name), &self.graph.parameters);
        let is_known =
            |name: &&String| built_in.contains(&&***name) || declared.contains_key(*name);
        if let Some(name) = name.filter(|name| !is_known(name)) {
            let known = built_in.into_iter().chain(declared.keys().map(String::as_str));
            let nearest = nearest(name, known).map_or("", |(nearest, _)| nearest);
            let repair = format!("declare it in `parameters`, or use one such as {nearest:?}");
            self.faults.error(at, format!("there is no parameter {name:?}"), repair);
        }
    }

    fn number(&mut self, at: &str, value: Option<f32>, range: RangeInclusive<f32>) {
        if let Some(value) = value.filter(|value| !range.contains(value)) {
            let repair = format!("use a number from {} to {}", range.start(), range.end());
            self.faults.error(at, format!("{value} is out of range"), repair);
        }
    }

    fn count(&mut self, at: &str, count: usize, most: usize) {
        if count > most {
            self.faults.error(at, format!("there are {count}"), format!("use at most {most}"));
        }
    }

    fn unique<'a>(&mut self, at: &str, names: impl Iterator<Item = &'a str>) {
        let mut seen = HashSet::new();
        for (index, name) in names.enumerate() {
            if name.trim().is_empty() || !seen.insert(name) {
                let problem = format!("{name:?} is blank or already taken");
                self.faults.error(format!("{at}[{index}].name"), problem, "choose another name");
            }
        }
    }

    fn unknown(&mut self, prefix: &str, unknown: &Unknown, fields: &str) {
        for name in unknown.keys() {
            let repair = match nearest(name, fields.split(' ')) {
                Some((field, 0.8..)) => format!("did you mean `{field}`?"),
                _ => "remove it, unless another tool reads it".to_owned(),
            };
            self.faults.warn(
                format!("{prefix}{name}"),
                "this field is unknown and ignored",
                repair,
            );
        }
    }
}
