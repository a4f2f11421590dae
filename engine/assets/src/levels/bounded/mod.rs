//! Edge collapses that each keep the whole surface within a tolerance, which rises step by step.

mod judge;
mod surface;

use super::corners::Corners;
use super::looks::Looks;
use super::shapes::Shapes;
use super::{Candidate, FEWEST_TRIANGLES};
use judge::Judge;
use surface::{Collapse, Surface};

/// The first and the last tolerance, as shares of the mesh's size.
const TOLERANCES: (f32, f32) = (1e-3, 0.4);
const TOLERANCE_STEP: f32 = 1.2;
/// A point that cannot go is ruled out up to at most this many times the tolerance.
const LOOK_AHEAD: f32 = 4.0;

/// Simplifies the last candidate if it has at most `most_triangles`, and adds one for each tolerance
/// that removes some.
pub(super) fn extend(
    candidates: &mut Vec<Candidate>,
    shapes: &Shapes,
    looks: &Looks,
    corners: &Corners,
    size: f32,
    most_triangles: usize,
) {
    let Some(start) = candidates.last().filter(|c| c.triangles.len() <= most_triangles) else {
        return;
    };
    // The quadrics' estimate can be far too low, and no later level has less error than its source.
    let mut error =
        if candidates.len() > 1 { shapes.error(&start.triangles, start.error) } else { 0.0 };
    let mut surface = Surface::new(&start.triangles, corners, shapes.bind());
    let mut judge = Judge::new(&mut surface, shapes, looks, size);
    let mut tolerance = error.max(size * TOLERANCES.0);
    while surface.face_count() > FEWEST_TRIANGLES && tolerance < size * TOLERANCES.1 {
        if let Some(cost) = collapse_within(&mut surface, &mut judge, tolerance * tolerance) {
            error = error.max(cost.sqrt());
            candidates.push(Candidate { triangles: surface.triangles(), error });
        }
        tolerance *= TOLERANCE_STEP;
    }
}

/// Collapses until nothing more is within the limit, and returns the highest cost paid.
/// Costs are squared distances.
fn collapse_within(surface: &mut Surface, judge: &mut Judge, limit: f32) -> Option<f32> {
    let mut highest: Option<f32> = None;
    let mut collapse = Collapse::default();
    loop {
        let faces_before = surface.face_count();
        for point in surface.hopeful_points(limit) {
            // Points whose surroundings just changed wait a round, which keeps the mesh even.
            if surface.face_count() > FEWEST_TRIANGLES && !surface.has_changed(point) {
                let cost = remove_point(surface, judge, point, limit, &mut collapse);
                highest = highest.into_iter().chain(cost).reduce(f32::max);
            }
        }
        if surface.face_count() == faces_before {
            return highest;
        }
    }
}

/// Takes the shortest edge that is within the limit, or notes the least that any would cost.
fn remove_point(
    surface: &mut Surface,
    judge: &mut Judge,
    point: u32,
    limit: f32,
    collapse: &mut Collapse,
) -> Option<f32> {
    let reach = limit.sqrt() * LOOK_AHEAD;
    let mut least = reach * reach;
    for neighbour in surface.neighbours(point) {
        if surface.draft(point, neighbour, reach, collapse) {
            let cost = judge.cost(surface, collapse, limit);
            if cost <= limit {
                surface.apply(collapse);
                return Some(cost);
            }
            least = least.min(cost);
        }
    }
    surface.rule_out_below(point, least);
    None
}
