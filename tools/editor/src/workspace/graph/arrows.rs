//! The lines that stand for a layer's transitions.

use bunraku::anim::graph::{Layer, Transition};
use egui::{Pos2, Rect, Vec2, vec2};
use std::collections::BTreeMap;

/// Each line keeps this far to its right, so that the two ways between two states lie side by side.
const LANE: f32 = 6.0;
/// The bends that are tried in turn, as shares of the line's length, to pass clear of other states.
const BENDS: [f32; 7] = [0.0, 0.2, -0.2, 0.4, -0.4, 0.7, -0.7];
const SEGMENTS: u8 = 24;
/// With more arrows times states than this, lines are straight.
const MOST_ROUTED: usize = 4000;
/// The length of the line from a tag to its state.
const STUB: f32 = 16.0;

/// All the transitions between two states.
pub(super) struct Arrow {
    /// None is any state, which is drawn as a tag beside the one that it leads to.
    pub from: Option<usize>,
    pub to: usize,
    /// In rank.
    pub transitions: Vec<usize>,
    /// Whether it only repeats, for one more state, transitions that another arrow shows.
    pub is_minor: bool,
    pub path: Vec<Pos2>,
}

pub(super) fn arrows(layer: &Layer, nodes: &[Rect]) -> Vec<Arrow> {
    let indices: BTreeMap<_, _> = layer.states.iter().map(|it| &it.name).zip(0..).collect();
    let mut arrows = BTreeMap::new();
    for (index, transition) in layer.transitions.iter().enumerate() {
        let Some(&to) = indices.get(&transition.to) else { continue };
        let named = transition.from.iter().filter_map(|name| indices.get(name).copied()).map(Some);
        for (rank, from) in named.chain(transition.from.is_empty().then_some(None)).enumerate() {
            let new = Arrow { from, to, transitions: Vec::new(), is_minor: true, path: Vec::new() };
            let arrow = arrows.entry((from, to)).or_insert(new);
            arrow.transitions.push(index);
            arrow.is_minor &= rank > 0 && transition.from.len() > 2;
        }
    }
    let obstacles = if arrows.len() * nodes.len() <= MOST_ROUTED { nodes } else { &[] };
    let routed = |mut arrow: Arrow| {
        let to = nodes[arrow.to];
        arrow.path = match arrow.from {
            None => stub(to, nodes[0].center().y < to.center().y - 1.0),
            Some(from) if from == arrow.to => circuit(to),
            Some(from) => route(nodes[from], to, obstacles),
        };
        arrow
    };
    arrows.into_values().map(routed).collect()
}

fn stub(node: Rect, is_below: bool) -> Vec<Pos2> {
    let (end, away) =
        if is_below { (node.center_bottom(), STUB) } else { (node.center_top(), -STUB) };
    vec![end + vec2(0.0, away), end]
}

fn circuit(node: Rect) -> Vec<Pos2> {
    let angle = |step| std::f32::consts::PI * (1.0 + 1.5 * f32::from(step) / f32::from(SEGMENTS));
    (0..=SEGMENTS).map(|step| node.right_top() + 16.0 * Vec2::angled(angle(step))).collect()
}

fn route(from: Rect, to: Rect, obstacles: &[Rect]) -> Vec<Pos2> {
    let across = -(to.center() - from.center()).rot90();
    let [start, end] = [from, to].map(|node| node.center() + across.normalized() * LANE);
    let bent = |bend: f32| {
        let control = start.lerp(end, 0.5) + across * bend;
        let at = |t: f32| start.lerp(control, t).lerp(control.lerp(end, t), t);
        let (first, last) =
            (leaving(from.expand(1.0), at), 1.0 - leaving(to.expand(2.0), |t| at(1.0 - t)));
        let share = |step| first + (last - first) * f32::from(step) / f32::from(SEGMENTS);
        (0..=SEGMENTS).map(|step| at(share(step))).collect::<Vec<_>>()
    };
    let is_clear = |path: &Vec<Pos2>| {
        let mut others =
            obstacles.iter().filter(|it| **it != from && **it != to).map(|it| it.expand(8.0));
        !others.any(|node| path.iter().any(|point| node.contains(*point)))
    };
    BENDS.into_iter().map(bent).find(is_clear).unwrap_or_else(|| bent(0.0))
}

/// The share of a curve, which starts in `node`, after which it has left that.
fn leaving(node: Rect, at: impl Fn(f32) -> Pos2) -> f32 {
    let halved = |(inside, outside): (f32, f32), _| {
        let middle = (inside + outside) / 2.0;
        if node.contains(at(middle)) { (middle, outside) } else { (inside, middle) }
    };
    (0..12).fold((0.0, 0.5), halved).1
}

/// What a transition waits for, such as `⚡hit, grounded, at 0.8`.
pub(super) fn summary(transition: &Transition) -> String {
    let trigger = transition.trigger.iter().map(|name| format!("⚡{name}"));
    let exit = transition.exit_time.iter().map(|time| format!("at {time}"));
    let all: Vec<_> =
        trigger.chain(transition.when.iter().map(ToString::to_string)).chain(exit).collect();
    if all.is_empty() { "always".into() } else { all.join(", ") }
}

/// Such as `move +3 ➡ jump`.
pub(super) fn title(transition: &Transition) -> String {
    let from = match &transition.from[..] {
        [] => "any".to_owned(),
        [only] => only.clone(),
        [first, others @ ..] => format!("{first} +{}", others.len()),
    };
    format!("{from} ➡ {}", transition.to)
}
