//! Changes to a graph that reach further than one field.

use super::layout;
use bunraku::anim::Clip;
use bunraku::anim::graph::{Graph, Layer, Point, Role, State, Transition};
use bunraku::prelude::Model;
use egui::Pos2;

/// The first graph of a model: an automatic one if it has an idle.
pub(super) fn starter(model: &Model) -> Graph {
    let names = || model.clips().iter().map(Clip::name);
    if Role::Idle.find(names()).is_empty() {
        return Graph::single(State::variants("idle", names().take(1)));
    }
    let mut graph = Graph::new();
    graph.auto = true;
    graph
}

/// `stem`, or else `stem_2` and so on.
pub(super) fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let mut names = [stem.to_owned()].into_iter().chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

pub(super) fn has_state(layer: &Layer, name: &str) -> bool {
    layer.states.iter().any(|state| state.name == name)
}

/// Returns its index. With no `place` it goes below the others.
pub(super) fn add_state(layer: &mut Layer, clip: Option<&String>, place: Option<Pos2>) -> usize {
    layout::pin(layer);
    let mut state = State::variants(free_name("state", |name| has_state(layer, name)), clip);
    state.position = place.map(layout::stored);
    layer.states.push(state);
    layout::pin(layer);
    layer.states.len() - 1
}

pub(super) fn rename_state(layer: &mut Layer, state: usize, name: &str) {
    let old = std::mem::replace(&mut layer.states[state].name, name.to_owned());
    let uses = layer.transitions.iter_mut().flat_map(|it| it.from.iter_mut().chain([&mut it.to]));
    uses.filter(|used| **used == old).for_each(|used| name.clone_into(used));
}

/// With it go the transitions into it, and those out of it alone, which would else leave any state.
pub(super) fn remove_state(layer: &mut Layer, state: usize) {
    layout::pin(layer);
    let name = layer.states.remove(state).name;
    if has_state(layer, &name) {
        return;
    }
    layer.transitions.retain_mut(|transition| {
        let was_from_any = transition.from.is_empty();
        transition.from.retain(|from| *from != name);
        transition.to != name && (was_from_any || !transition.from.is_empty())
    });
}

/// Makes it the state in which the layer starts.
pub(super) fn make_first(layer: &mut Layer, state: usize) {
    layout::pin(layer);
    layer.states[..=state].rotate_right(1);
}

/// Returns its index. It waits for the end of a state that plays once, and else for a trigger.
pub(super) fn add_transition(layer: &mut Layer, from: Option<usize>, to: usize) -> usize {
    let (from, to) = (from.map(|it| &layer.states[it]), &layer.states[to].name);
    let transition = Transition::to(to).from(from.map(|it| &it.name));
    layer.transitions.push(match from {
        Some(state) if state.once => transition.exit_time(1.0),
        _ => transition.trigger(to),
    });
    layer.transitions.len() - 1
}

/// Makes it play clips (0), or a blend along one parameter or two. Its clips and points stay.
pub(super) fn set_dimensions(state: &mut State, dimensions: usize) {
    if dimensions == 0 {
        state.clips.extend(state.points.drain(..).map(|point| point.clip));
        return state.blend.clear();
    }
    let usual: &[_] =
        if dimensions == 1 { &["speed"] } else { &["velocity_right", "velocity_forward"] };
    state.blend = usual.iter().map(|name| (*name).to_owned()).collect();
    for point in state.points.iter_mut().filter(|point| !point.at.is_empty()) {
        // A speed along one axis is a speed forward in the plane.
        let along = point.at[point.at.len() - 1];
        point.at = if dimensions == 1 { vec![along] } else { vec![0.0, along] };
    }
    for clip in std::mem::take(&mut state.clips) {
        add_point(state, clip);
    }
}

/// Past the others or, in a gait, at its own speed.
pub(super) fn add_point(state: &mut State, clip: String) {
    let farthest = state.points.iter().filter_map(|it| it.at.last().copied()).reduce(f32::max);
    let mut at = vec![0.0; if state.gait { 0 } else { state.blend.len() }];
    at.last_mut().into_iter().for_each(|last| *last = farthest.map_or(0.0, |it| it + 1.0));
    state.points.push(Point::new(clip).at(at));
}

pub(super) fn rename_parameter(graph: &mut Graph, old: &str, name: &str) {
    let value = graph.parameters.remove(old).unwrap_or_default();
    graph.parameters.insert(name.to_owned(), value);
    for Layer { weight_parameter, states, transitions, .. } in &mut graph.layers {
        let in_states =
            states.iter_mut().flat_map(|it| it.blend.iter_mut().chain(&mut it.rate_parameter));
        let tested = transitions.iter_mut().flat_map(|it| &mut it.when).map(|it| &mut it.parameter);
        let uses = weight_parameter.iter_mut().chain(in_states).chain(tested);
        uses.filter(|used| *used == old).for_each(|used| name.clone_into(used));
    }
}

/// The graph to store, from one whose first layer was `generated` by `auto`. If that layer has
/// been changed, it stays and takes the place of the roles.
pub(super) fn folded(mut graph: Graph, generated: Option<&Layer>) -> Graph {
    match generated {
        Some(layer) if graph.auto && graph.layers.first() == Some(layer) => {
            drop(graph.layers.remove(0));
        }
        Some(_) => {
            graph.auto = false;
            graph.roles.retain(|name, _| Role::ALL.iter().all(|role| role.name() != name));
        }
        None => {}
    }
    graph
}
