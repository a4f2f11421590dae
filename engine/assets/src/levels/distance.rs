//! Finds the point of one surface that is farthest from another.

use super::tree::{Entry, TriangleTree};
use glam::{Vec3, Vec3A};

/// A triangle is searched more closely when a sample on it reaches this share of the record.
const PROMISING: f32 = 0.8;
/// The same for a long triangle, whose samples leave more room for a peak between them.
const PROMISING_IF_LONG: f32 = 0.55;
/// A triangle is long from this many times the record.
const LONG: f32 = 4.0;
/// A triangle shorter than this share of the record is told well enough by its corners.
const SMALL: f32 = 0.5;
/// How often a triangle may be cut into four.
const MAX_CUTS: u32 = 3;

/// The record so far. Samples that cannot beat it cost about one distance test each.
pub(super) struct Farthest {
    squared: f32,
}

impl Farthest {
    pub(super) fn at_least(distance: f32) -> Self {
        Self { squared: distance * distance }
    }

    pub(super) fn distance(&self) -> f32 {
        self.squared.sqrt()
    }

    /// Raises the record to the greatest distance from these triangles to `target`.
    pub(super) fn search(&mut self, positions: &[Vec3], indices: &[u32], target: &TriangleTree) {
        let mut guess = target.any_triangle();
        let mut seen = vec![false; positions.len()];
        for &vertex in indices {
            if !std::mem::replace(&mut seen[vertex as usize], true) {
                let point = positions[vertex as usize].into();
                self.squared = self.squared.max(target.nearest(point, self.squared, &mut guess));
            }
        }
        for triangle in indices.as_chunks::<3>().0 {
            let corners = triangle.map(|vertex| positions[vertex as usize].into());
            self.search_inside(corners, target, &mut guess, MAX_CUTS);
        }
    }

    fn search_inside<'a>(
        &mut self,
        [a, b, c]: [Vec3A; 3],
        target: &'a TriangleTree,
        guess: &mut &'a Entry,
        cuts_left: u32,
    ) {
        let span = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
        if span <= self.squared * SMALL * SMALL {
            return;
        }
        let share = if span > self.squared * LONG * LONG { PROMISING_IF_LONG } else { PROMISING };
        let promising = self.squared * share * share;
        let mut highest = target.nearest((a + b + c) / 3.0, promising, guess);
        // The distance to one triangle is convex, so the corners bound it everywhere between them.
        if [a, b, c].iter().all(|&corner| guess.triangle.distance_squared(corner) <= self.squared) {
            return;
        }
        let [ab, bc, ca] = [a.midpoint(b), b.midpoint(c), c.midpoint(a)];
        for point in [ab, bc, ca] {
            highest = highest.max(target.nearest(point, promising, guess));
        }
        self.squared = self.squared.max(highest);
        if highest > promising && cuts_left > 0 {
            for quarter in [[ab, bc, ca], [a, ab, ca], [ab, b, bc], [ca, bc, c]] {
                self.search_inside(quarter, target, guess, cuts_left - 1);
            }
        }
    }
}
