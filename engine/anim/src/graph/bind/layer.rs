//! Layers and transitions, with indices for names.

use super::{Binder, BoundState};
use crate::JointMask;
use crate::graph::phase::{self, Phase};
use crate::graph::{Blend, Comparison, Layer, Transition};

#[derive(Debug)]
pub(in crate::graph) struct BoundLayer {
    pub name: String,
    pub weight: f32,
    pub weight_parameter: Option<usize>,
    pub additive: bool,
    pub masked: bool,
    pub mask: JointMask,
    pub states: Vec<BoundState>,
    pub transitions: Vec<BoundTransition>,
}

#[derive(Debug)]
pub(in crate::graph) struct BoundTransition {
    pub to: usize,
    tests: Vec<Test>,
    pub trigger: Option<usize>,
    pub exit_time: Phase,
    pub duration: f32,
    pub blend: Blend,
}

#[derive(Debug)]
struct Test {
    parameter: usize,
    absolute: bool,
    comparison: Comparison,
    value: f32,
}

impl BoundLayer {
    pub(in crate::graph) fn state(&self, name: &str) -> Option<usize> {
        self.states.iter().position(|state| state.name == name)
    }
}

impl BoundTransition {
    pub(in crate::graph) fn conditions_hold(&self, parameters: &[f32]) -> bool {
        self.tests.iter().all(|test| {
            let value = parameters[test.parameter];
            test.comparison.holds(if test.absolute { value.abs() } else { value }, test.value)
        })
    }
}

impl Binder<'_> {
    pub(super) fn layer(&mut self, layer: &Layer) -> BoundLayer {
        let at = format!("layers[{:?}]", layer.name);
        let bound = BoundLayer {
            name: layer.name.clone(),
            weight: layer.weight,
            weight_parameter: layer.weight_parameter.as_ref().map(|name| self.parameter(name)),
            additive: layer.additive,
            masked: layer.mask.is_some(),
            mask: self.mask(&at, layer),
            states: layer.states.iter().map(|state| self.state(&at, layer, state)).collect(),
            transitions: layer.transitions.iter().map(|it| self.transition(layer, it)).collect(),
        };
        self.check_mask_reaches_tracks(&at, &bound, layer.morphs);
        bound
    }

    fn transition(&mut self, layer: &Layer, transition: &Transition) -> BoundTransition {
        let to = layer.states.iter().position(|state| state.name == transition.to);
        let tests = transition.when.iter().map(|condition| Test {
            parameter: self.parameter(&condition.parameter),
            absolute: condition.absolute,
            comparison: condition.comparison,
            value: condition.value,
        });
        BoundTransition {
            to: to.expect("the validator has checked state names"),
            tests: tests.collect(),
            trigger: transition.trigger.as_ref().map(|name| self.trigger(name)),
            exit_time: phase::from_cycles(transition.exit_time.unwrap_or(0.0).into()),
            duration: transition.duration,
            blend: transition.blend,
        }
    }

    fn trigger(&mut self, name: &str) -> usize {
        self.triggers.iter().position(|known| known == name).unwrap_or_else(|| {
            self.triggers.push(name.to_owned());
            self.triggers.len() - 1
        })
    }

    fn check_mask_reaches_tracks(&mut self, at: &str, layer: &BoundLayer, morphs: bool) {
        let points = || layer.states.iter().flat_map(|state| &state.points);
        let is_animated = |joint| points().any(|point| self.clips[point.clip].clip.animates(joint));
        let masked = || (0..self.skeleton.joint_count()).filter(|it| layer.mask.weight(*it) > 0.0);
        let has_both = points().next().is_some() && masked().next().is_some();
        if layer.masked && !morphs && has_both && !masked().any(is_animated) {
            let problem = "none of the layer's clips has a track for any joint in it";
            self.faults.warn(format!("{at}.mask"), problem, "mask joints that the clips move");
        }
    }
}

/// The transitions that may leave a state, in rank.
pub(super) fn exits(layer: &Layer, state: &str) -> Vec<usize> {
    let leaves = |transition: &Transition| match transition.from.is_empty() {
        true => transition.to != state || transition.trigger.is_some(),
        false => transition.from.iter().any(|from| from == state),
    };
    (0..layer.transitions.len()).filter(|index| leaves(&layer.transitions[*index])).collect()
}
