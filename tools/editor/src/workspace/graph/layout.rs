//! Where a layer's states lie in the diagram, in units that are points at a zoom of 1.

use bunraku::anim::graph::Layer;
use egui::{Pos2, Rect, Vec2, pos2, vec2};
use std::f32::consts::TAU;

pub(super) const NODE: Vec2 = vec2(128.0, 44.0);
const CELL: Vec2 = vec2(150.0, 86.0);
/// The half axes of the ring of states round the first.
const RING: Vec2 = vec2(252.0, 205.0);
const MOST_ON_RING: usize = 12;
/// Positions that are stored lie on a grid of this pitch.
const SNAP: f32 = 5.0;
const FARTHEST: f32 = 1e5;

/// The centre of each state. Most transitions lead to and from the first, so if none has a position,
/// the others stand round it. Otherwise those with none go in rows below the rest.
pub(super) fn places(layer: &Layer) -> Vec<Pos2> {
    let stored = |[x, y]: [i32; 2]| {
        pos2(x as f32, y as f32).clamp(pos2(-FARTHEST, -FARTHEST), pos2(FARTHEST, FARTHEST))
    };
    let placed: Vec<_> = layer.states.iter().filter_map(|it| it.position.map(stored)).collect();
    let loose = layer.states.len() - placed.len();
    if placed.is_empty() && loose <= MOST_ON_RING + 1 {
        return (0..loose).map(|index| on_ring(index, loose - 1)).collect();
    }
    let bounds = Rect::from_points(&placed);
    let start =
        if placed.is_empty() { Pos2::ZERO } else { bounds.left_bottom() + vec2(0.0, CELL.y) };
    let columns = ((0.7 * loose as f32).sqrt().ceil() as usize).max(4);
    let mut cells =
        (0..).map(|index| start + CELL * vec2((index % columns) as f32, (index / columns) as f32));
    layer
        .states
        .iter()
        .filter_map(|state| state.position.map(stored).or_else(|| cells.next()))
        .collect()
}

fn on_ring(index: usize, count: usize) -> Pos2 {
    let Some(index) = index.checked_sub(1) else { return Pos2::ZERO };
    // Starting at the top gives the wide boxes there the most room.
    let start = if count <= 2 { 0.0 } else { -0.25 };
    let direction = Vec2::angled(TAU * (start + index as f32 / count as f32));
    let widened = vec2(direction.x.signum() * direction.x.abs().powf(0.9), direction.y);
    let place =
        (widened * RING * if count <= 6 { vec2(0.9, 0.7) } else { Vec2::splat(1.0) }).to_pos2();
    let [x, y] = stored(place);
    pos2(x as f32, y as f32)
}

pub(super) fn stored(place: Pos2) -> [i32; 2] {
    [place.x, place.y].map(|it| ((it.clamp(-FARTHEST, FARTHEST) / SNAP).round() * SNAP) as i32)
}

/// Gives each state its present place for good, so that none moves when another does.
pub(super) fn pin(layer: &mut Layer) {
    for (place, state) in places(layer).into_iter().zip(&mut layer.states) {
        state.position.get_or_insert(stored(place));
    }
}
