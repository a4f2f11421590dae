//! Where the focus can stop, and which stop lies in a direction.

use crate::{
    geometry::Rect,
    tree::{Role, Tree},
};
use bunraku::math::IVec2;

/// How much more a unit to the side counts than a unit ahead.
const SIDEWAYS_COST: f32 = 4.0;
/// Among stops that are equally near, the best aligned wins.
const MISALIGNMENT_COST: f32 = 0.001;
/// Stops that overlap by less than this are one after the other.
const SLACK: f32 = 0.5;

/// The enabled controls in reading order, and the lists that overflow with nothing else to stop at.
pub(super) fn collect_stops(tree: &Tree, index: usize, stops: &mut Vec<usize>) {
    let (node, before) = (&tree[index], stops.len());
    if node.is_disabled || node.is_in_world() {
        return;
    }
    if node.role != Role::Inert {
        stops.push(index);
    }
    tree.children(index).for_each(|child| collect_stops(tree, child, stops));
    if node.placed.overflow > 0.0 && stops.len() == before {
        stops.push(index);
    }
}

/// The nearest stop in a direction. The focus leaves a list only at its end, and past the last
/// stop of the group it comes round to the other side.
pub(super) fn neighbour(
    tree: &Tree,
    group: usize,
    stops: &[usize],
    from: usize,
    direction: IVec2,
) -> Option<usize> {
    let (along, across) = if direction.x == 0 { (1, 0) } else { (0, 1) };
    let is_forward = direction[along] > 0;
    let search = |scope: usize, wraps: bool| {
        let here = seen_in(tree, from, scope);
        let others = stops.iter().filter(|it| **it != from && tree.is_within(**it, scope));
        let costs = others.enumerate().filter_map(|(order, stop)| {
            let there = seen_in(tree, *stop, scope);
            let ahead = if is_forward { there.min - here.max } else { here.min - there.max }[along];
            let aside = (there.min - here.max).max(here.min - there.max)[across];
            let misalignment = (there.center() - here.center())[across].abs().round();
            let cost = ahead + aside.max(0.0) * SIDEWAYS_COST + misalignment * MISALIGNMENT_COST;
            let is_candidate = if wraps { aside < -SLACK } else { ahead > -SLACK };
            // The hidden stops of a list share one place, and the nearest in order is meant.
            let is_hidden = there.size().y == 0.0;
            let order = if is_forward || !is_hidden { order as isize } else { -(order as isize) };
            is_candidate.then_some((cost, order, *stop))
        });
        costs.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(.., stop)| stop)
    };
    let inside = tree.ancestry(from).skip(1).take_while(|it| tree.is_within(*it, group));
    let mut scopes = inside.filter(|it| tree[*it].shape.scrolls || *it == group);
    scopes.find_map(|scope| search(scope, false)).or_else(|| search(group, true))
}

/// A stop's rectangle, cut to the lists that lie between it and `scope`.
fn seen_in(tree: &Tree, stop: usize, scope: usize) -> Rect {
    let between = tree.ancestry(stop).skip(1).take_while(|it| *it != scope);
    let lists = between.map(|it| &tree[it].placed).filter(|placed| placed.overflow > 0.0);
    lists.fold(tree[stop].placed.rect, |rect, list| rect.between_rows_of(list.rect))
}
