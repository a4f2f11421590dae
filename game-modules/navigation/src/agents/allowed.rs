//! The velocities that an agent may take, as a convex polygon that each rule cuts down.

use crate::plane::{nearest_on_segment, round_the_clock, side};
use bunraku::math::DVec2;

/// In metres a second. It leaves the polygon an area between two opposite rules.
const SLACK: f64 = 1e-4;

#[derive(Default)]
pub(super) struct Allowed {
    corners: Vec<DVec2>,
    spare: Vec<DVec2>,
}

impl Allowed {
    /// Allows all up to `speed`. A corner lies along `wish`, so no speed is lost that way.
    pub(super) fn reset(&mut self, speed: f64, wish: DVec2) {
        self.corners.clear();
        self.corners.extend(round_the_clock(wish.normalize_or(DVec2::X) * speed));
    }

    /// Asks for at least this much speed along a unit direction, unless that leaves nothing.
    pub(super) fn require(&mut self, direction: DVec2, least: f64) {
        let excess = |velocity: DVec2| velocity.dot(direction) - least + SLACK;
        if self.corners.iter().all(|corner| excess(*corner) >= 0.0) {
            return;
        }
        self.spare.clear();
        for [from, to] in edges(&self.corners) {
            let (before, after) = (excess(from), excess(to));
            if before >= 0.0 {
                self.spare.push(from);
            }
            if before * after < 0.0 {
                self.spare.push(from.lerp(to, before / (before - after)));
            }
        }
        if self.spare.len() >= 3 {
            std::mem::swap(&mut self.corners, &mut self.spare);
        }
    }

    pub(super) fn nearest_to(&self, wish: DVec2) -> DVec2 {
        let has_area = self.corners[0] != self.corners[1];
        if has_area && edges(&self.corners).all(|[from, to]| side(from, to, wish) >= 0.0) {
            return wish;
        }
        let candidates = edges(&self.corners).map(|edge| nearest_on_segment(edge, wish));
        let by_miss =
            |a: &DVec2, b: &DVec2| a.distance_squared(wish).total_cmp(&b.distance_squared(wish));
        candidates.min_by(by_miss).unwrap_or_default()
    }
}

fn edges(corners: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]])
}
