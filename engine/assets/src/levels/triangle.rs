//! The point of a triangle that is nearest to another point.

use glam::{Vec3A, Vec4};

pub(super) const LANES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Triangle(pub(super) [Vec3A; 3]);

impl Triangle {
    /// Twice the area long.
    #[inline]
    pub(super) fn normal(&self) -> Vec3A {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    /// The point with these weights on the corners.
    #[inline]
    pub(super) fn at(&self, [u, v, w]: [f32; 3]) -> Vec3A {
        let [a, b, c] = self.0;
        a * u + b * v + c * w
    }

    #[inline]
    pub(super) fn distance_squared(&self, point: Vec3A) -> f32 {
        self.at(self.nearest(point)).distance_squared(point)
    }

    /// The corner weights of the nearest point. They are finite for a degenerate triangle too.
    #[inline]
    pub(super) fn nearest(&self, point: Vec3A) -> [f32; 3] {
        let [a, b, c] = self.0;
        let (ab, ac, ap) = (b - a, c - a, point - a);
        let (d1, d2) = (ab.dot(ap), ac.dot(ap));
        if d1 <= 0.0 && d2 <= 0.0 {
            return [1.0, 0.0, 0.0];
        }
        let (bb, bc, cc) = (ab.dot(ab), ab.dot(ac), ac.dot(ac));
        let (d3, d4, d5, d6) = (d1 - bb, d2 - bc, d1 - bc, d2 - cc);
        if d3 >= 0.0 && d4 <= d3 {
            return [0.0, 1.0, 0.0];
        }
        if d6 >= 0.0 && d5 <= d6 {
            return [0.0, 0.0, 1.0];
        }
        let (u, v, w) = (d3 * d6 - d5 * d4, d5 * d2 - d1 * d6, d1 * d4 - d3 * d2);
        if w <= 0.0 && d1 >= 0.0 && d3 < 0.0 {
            let along = share(d1, bb);
            [1.0 - along, along, 0.0]
        } else if v <= 0.0 && d2 >= 0.0 && d6 < 0.0 {
            let along = share(d2, cc);
            [1.0 - along, 0.0, along]
        } else if u <= 0.0 && d4 >= d3 && d5 >= d6 {
            let along = share(d4 - d3, d4 - d3 + d5 - d6);
            [0.0, 1.0 - along, along]
        } else {
            let (v, w) = (share(v, u + v + w), share(w, u + v + w));
            [(1.0 - v - w).max(0.0), v, w.min(1.0 - v)]
        }
    }
}

#[inline]
fn share(part: f32, whole: f32) -> f32 {
    if part > 0.0 && whole > 0.0 { (part / whole).min(1.0) } else { 0.0 }
}

/// The X, Y and Z of four vectors.
type Lanes = [Vec4; 3];

/// Triangles laid out so that their distances are found together, without a branch.
pub(super) struct FourTriangles {
    corner: Lanes,
    /// From the first corner to the second and to the third.
    edges: [Lanes; 2],
}

impl FourTriangles {
    pub(super) fn new(triangles: [Triangle; LANES]) -> Self {
        let [a, b, c] = [0, 1, 2].map(|corner| {
            let [p, q, r, s] = triangles.map(|triangle| triangle.0[corner]);
            [
                Vec4::new(p.x, q.x, r.x, s.x),
                Vec4::new(p.y, q.y, r.y, s.y),
                Vec4::new(p.z, q.z, r.z, s.z),
            ]
        });
        Self { corner: a, edges: [minus(b, a), minus(c, a)] }
    }

    #[inline]
    pub(super) fn distances_squared(&self, point: Vec3A) -> Vec4 {
        let [ab, ac] = self.edges;
        let ap =
            minus([Vec4::splat(point.x), Vec4::splat(point.y), Vec4::splat(point.z)], self.corner);
        let edges = to_edge(ab, ap).min(to_edge(ac, ap)).min(to_edge(minus(ac, ab), minus(ap, ab)));
        // The foot on the plane, clamped into the triangle, is never nearer than the truth.
        let (bb, bc, cc, pb, pc) =
            (dot(ab, ab), dot(ab, ac), dot(ac, ac), dot(ap, ab), dot(ap, ac));
        let area = bb * cc - bc * bc;
        let v = shares(cc * pb - bc * pc, area);
        let w = shares(bb * pc - bc * pb, area).min(Vec4::ONE - v);
        let gap = minus(minus(ap, times(ab, v)), times(ac, w));
        edges.min(dot(gap, gap))
    }
}

#[inline]
fn to_edge(edge: Lanes, offset: Lanes) -> Vec4 {
    let gap = minus(offset, times(edge, shares(dot(offset, edge), dot(edge, edge))));
    dot(gap, gap)
}

#[inline]
fn shares(part: Vec4, whole: Vec4) -> Vec4 {
    let ratio = part / whole;
    Vec4::select(ratio.cmpgt(Vec4::ZERO), ratio.min(Vec4::ONE), Vec4::ZERO)
}

#[inline]
fn dot(a: Lanes, b: Lanes) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
fn minus(a: Lanes, b: Lanes) -> Lanes {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline]
fn times(a: Lanes, factor: Vec4) -> Lanes {
    [a[0] * factor, a[1] * factor, a[2] * factor]
}
