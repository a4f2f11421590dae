//! Short moves and straight walks over the surface.

use super::surface::{Edge, Spot, Surface};
use crate::plane::{nearest_in_triangle, nearest_on_segment, side};
use bunraku::math::DVec2;

/// The most triangles that one short move looks at.
const MOST_NEARBY: usize = 96;
/// In cells. Rounding to a position in the world moves a point on an edge by less than this.
const HAIR: f64 = 0.02;
/// In cells: how far agents keep off a corner.
const CORNER_BERTH: f64 = 0.5;

impl Surface {
    /// The end of a straight walk, or `None` if a wall is in the way.
    pub(super) fn walk(&self, from: Spot, to: DVec2) -> Option<Spot> {
        let Spot { mut triangle, at: from } = self.inside(from);
        for _ in 0..self.triangles.len() {
            let leaves_by = |edge: &Edge| {
                let [a, b] = self.segment(*edge);
                side(a, b, to) < 0.0 && side(from, to, a) <= 0.0 && side(from, to, b) > 0.0
            };
            let Some(exit) = Edge::all_of(triangle).into_iter().find(leaves_by) else {
                return to.is_finite().then_some(Spot { triangle, at: to });
            };
            let Some(twin) = self.twin(exit) else {
                let at = nearest_on_segment(self.segment(exit), to);
                return (at.distance(to) < HAIR).then_some(Spot { triangle, at });
            };
            triangle = twin.triangle;
        }
        None
    }

    /// The spot nearest to `to` that needs no detour.
    pub(super) fn slide(&self, from: Spot, to: DVec2) -> Spot {
        let mut best = from;
        self.spread(from.triangle, from.at.midpoint(to), from.at.distance(to) / 2.0, |triangle| {
            let at = nearest_in_triangle(self.outline(triangle), to);
            if at.distance_squared(to) < best.at.distance_squared(to) {
                best = Spot { triangle, at };
            }
        });
        best
    }

    /// Gives the direction away from each wall within `reach`, and its distance.
    pub(super) fn walls_near(&self, spot: Spot, reach: f64, mut visit: impl FnMut(DVec2, f64)) {
        self.spread(spot.triangle, spot.at, reach, |triangle| {
            for wall in Edge::all_of(triangle).into_iter().filter(|it| self.twin(*it).is_none()) {
                let [a, b] = self.segment(wall);
                let offset = spot.at - nearest_on_segment([a, b], spot.at);
                let (inward, distance) = ((b - a).perp().normalize(), offset.length());
                if distance < reach && offset.dot(inward) > -1e-9 {
                    visit(if distance > 1e-6 { offset / distance } else { inward }, distance);
                }
            }
        });
    }

    /// A spot a little out from a corner.
    pub(super) fn beside(&self, vertex: u32) -> Spot {
        let corner = self.corners[vertex as usize].expect("paths turn at corners");
        let at = self.at(vertex);
        let [a, b] = corner.wall_ends.map(|end| (at - end).normalize());
        let out = (a + b).normalize_or_zero() * CORNER_BERTH;
        self.slide(Spot { triangle: corner.leaving.triangle, at }, at + out)
    }

    /// Visits the triangles that can be reached from `first` without leaving a circle.
    fn spread(&self, first: u32, centre: DVec2, radius: f64, mut visit: impl FnMut(u32)) {
        let (mut found, mut count, mut done) = ([first; MOST_NEARBY], 1, 0);
        while done < count {
            let triangle = found[done];
            visit(triangle);
            done += 1;
            for twin in Edge::all_of(triangle).into_iter().filter_map(|edge| self.twin(edge)) {
                let distance = nearest_on_segment(self.segment(twin), centre).distance(centre);
                let is_new = || !found[..count].contains(&twin.triangle);
                if distance <= radius + HAIR && count < MOST_NEARBY && is_new() {
                    found[count] = twin.triangle;
                    count += 1;
                }
            }
        }
    }
}
