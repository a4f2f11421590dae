//! A first, rough mesh: marching tetrahedra over a grid refined by longest-edge bisection, which
//! is manifold and free of cracks at any mix of sizes.

use std::collections::HashMap;

use bunraku::math::{IVec3, Vec3, vec3};

use super::{Detail, Surface};
use crate::sculpt::Clay;

/// The grid is a cube of this many steps a side, with one face in the mirror plane.
const STEPS: i32 = 1024;
const STEP: f32 = 0.002;
const ORIGIN: Vec3 = vec3(0.0, -0.1003, -1.0243);
/// How far the clay may overstate a distance.
const OVERSTATEMENT: f32 = 1.3;

/// A grid point and the distance there.
type Sample = (IVec3, f32);

struct Extraction<'a> {
    clay: &'a Clay,
    detail: &'a Detail,
    distances: HashMap<u32, f32>,
    crossings: HashMap<u64, u32>,
    surface: Surface,
}

/// The surface where x >= 0, open along the mirror plane.
pub(super) fn left_half(clay: &Clay, detail: &Detail) -> Surface {
    let (distances, crossings, surface) = Default::default();
    let mut extraction = Extraction { clay, detail, distances, crossings, surface };
    for [a, b] in [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]] {
        let path = [IVec3::ZERO, IVec3::AXES[a], IVec3::AXES[a] + IVec3::AXES[b], IVec3::ONE];
        let corners = path.map(|corner| extraction.sample(corner * STEPS));
        extraction.refine(corners, 3);
    }
    extraction.surface
}

fn position(point: IVec3, detail: &Detail) -> Vec3 {
    (ORIGIN + point.as_vec3() * STEP) * detail.space
}

fn key(point: IVec3) -> u32 {
    ((point.x * (STEPS + 1) + point.y) * (STEPS + 1) + point.z) as u32
}

impl Extraction<'_> {
    fn sample(&mut self, point: IVec3) -> Sample {
        let distance = || self.clay.distance(position(point, self.detail));
        (point, *self.distances.entry(key(point)).or_insert_with(distance))
    }

    /// Maubach's bisection: the longest edge joins corner 0 and corner `far`.
    fn refine(&mut self, corners: [Sample; 4], far: usize) {
        let length = (corners[0].0 - corners[far].0).as_vec3().length() * STEP * self.detail.space;
        // Every point of the tetrahedron is within 0.56 of that length of a corner.
        let clearance = length * 0.56 * OVERSTATEMENT;
        let [a, b, c, d] = [corners[0].1, corners[1].1, corners[2].1, corners[3].1];
        if a.min(b).min(c).min(d) > clearance || a.max(b).max(c).max(d) < -clearance {
            return;
        }
        let middle = (corners[0].0 + corners[far].0) / 2;
        if length <= self.detail.edge_at(position(middle, self.detail)) {
            return self.march(corners);
        }
        let (mut first, mut second) = (corners, corners);
        second.copy_within(1..=far, 0);
        first[far] = self.sample(middle);
        second[far] = first[far];
        let next = if far == 1 { 3 } else { far - 1 };
        self.refine(first, next);
        self.refine(second, next);
    }

    fn march(&mut self, mut corners: [Sample; 4]) {
        let inside = corners.iter().filter(|corner| corner.1 < 0.0).count();
        if inside == 0 || inside == 4 {
            return;
        }
        corners.sort_by_key(|corner| corner.1 >= 0.0);
        let [u, v, w] = [1, 2, 3].map(|i| corners[i].0 - corners[0].0);
        let right_handed = u.cross(v).dot(w) > 0;
        let triangles: &[[(usize, usize); 3]] = match inside {
            1 => &[[(0, 1), (0, 2), (0, 3)]],
            2 => &[[(0, 2), (0, 3), (1, 3)], [(0, 2), (1, 3), (1, 2)]],
            _ => &[[(0, 3), (1, 3), (2, 3)]],
        };
        for edges in triangles {
            let [a, b, c] = edges.map(|(from, to)| self.crossing(corners[from], corners[to]));
            self.surface.add_face(if right_handed { [a, b, c] } else { [a, c, b] }, 0);
        }
    }

    fn crossing(&mut self, inner: Sample, outer: Sample) -> u32 {
        let edge = u64::from(key(inner.0)) << 32 | u64::from(key(outer.0));
        *self.crossings.entry(edge).or_insert_with(|| {
            let t = (inner.1 / (inner.1 - outer.1)).clamp(0.02, 0.98);
            let point = position(inner.0, self.detail).lerp(position(outer.0, self.detail), t);
            let (position, normal) = self.clay.project(point);
            self.surface.add_vertex(position, normal, inner.0.x == 0 && outer.0.x == 0)
        })
    }
}
