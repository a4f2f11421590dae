//! Isotropic remeshing, after Botsch and Kobbelt: rounds of edge edits and relaxation make the
//! triangles nearly equilateral, and smaller where the surface curves.

use bunraku::math::Vec3;

use super::{Detail, Surface};
use crate::sculpt::Clay;

const ROUNDS: usize = 7;
/// The turn of the normal along one edge that curved places aim for, in radians.
const TURN_PER_EDGE: f32 = 0.55;
/// Curvature shortens edges to no less than this share of the [`Detail`].
const FINEST: f32 = 0.5;

struct Remesh<'a> {
    surface: &'a mut Surface,
    clay: &'a Clay,
    /// The edge length wanted at each vertex.
    sizes: Vec<f32>,
}

/// Evens out a half mesh, whose border stays on the mirror plane.
pub(super) fn even_out(surface: &mut Surface, clay: &Clay, detail: &Detail) {
    let sizes = surface.vertices.iter().map(|v| detail.edge_at(v.position) * FINEST).collect();
    let mut remesh = Remesh { surface, clay, sizes };
    remesh.collapse_short_edges(0.4);
    for round in 0..ROUNDS {
        if round + 2 < ROUNDS {
            remesh.choose_sizes(detail);
            remesh.split_long_edges();
            remesh.collapse_short_edges(0.75);
        }
        remesh.flip_thin_pairs();
        remesh.relax();
    }
    remesh.smooth_normals();
}

impl Remesh<'_> {
    fn position(&self, vertex: u32) -> Vec3 {
        self.surface.vertex(vertex).position
    }

    fn live_vertices(&self) -> Vec<u32> {
        let all = 0..self.surface.vertices.len() as u32;
        all.filter(|&vertex| !self.surface.vertex(vertex).faces.is_empty()).collect()
    }

    /// An edge's length over the wanted length.
    fn stretch(&self, a: u32, b: u32) -> f32 {
        let wanted = (self.sizes[a as usize] + self.sizes[b as usize]) / 2.0;
        self.position(a).distance(self.position(b)) / wanted
    }

    fn choose_sizes(&mut self, detail: &Detail) {
        let edges = self.surface.edges();
        let mut curvatures = vec![0.0_f32; self.sizes.len()];
        for &[a, b] in &edges {
            let (from, to) = (self.surface.vertex(a), self.surface.vertex(b));
            let curvature = from.normal.distance(to.normal) / from.position.distance(to.position);
            for end in [a as usize, b as usize] {
                curvatures[end] = curvatures[end].max(curvature);
            }
        }
        for vertex in self.live_vertices() {
            let longest = detail.edge_at(self.position(vertex));
            let size = TURN_PER_EDGE / curvatures[vertex as usize];
            self.sizes[vertex as usize] = size.clamp(longest * FINEST, longest);
        }
    }

    fn split_long_edges(&mut self) {
        for [a, b] in self.surface.edges() {
            if self.stretch(a, b) > 1.4 {
                let (position, normal) =
                    self.clay.project(self.position(a).midpoint(self.position(b)));
                let middle =
                    self.surface.add_vertex(position, normal, self.surface.is_border(a, b));
                self.sizes.push((self.sizes[a as usize] + self.sizes[b as usize]) / 2.0);
                self.surface.split([a, b], middle);
            }
        }
    }

    fn collapse_short_edges(&mut self, shortest: f32) {
        for [a, b] in self.surface.edges() {
            if self.stretch(a, b) >= shortest
                || self.surface.wing(a, b).or_else(|| self.surface.wing(b, a)).is_none()
            {
                continue;
            }
            let way = [(a, b), (b, a)].into_iter().find(|&(gone, kept)| self.may_move(gone, kept));
            if let Some((gone, kept)) = way
                && self.surface.can_collapse(a, b)
            {
                self.surface.collapse(gone, kept);
            }
        }
    }

    /// Whether `gone` can slide onto `kept` without leaving the border, folding a face over or
    /// making a long edge.
    fn may_move(&self, gone: u32, kept: u32) -> bool {
        if self.surface.vertex(gone).on_seam && !self.surface.is_border(gone, kept) {
            return false;
        }
        self.surface.vertex(gone).faces.iter().all(|&face| {
            let [b, c] = self.surface.across(face, gone);
            b == kept
                || c == kept
                || self.stretch(kept, b) < 1.4
                    && self.fit([kept, b, c]) > self.fit([gone, b, c]).min(0.5)
        })
    }

    /// The cosine between a triangle's normal and the surface's.
    fn fit(&self, [a, b, c]: [u32; 3]) -> f32 {
        let (a, b, c) = (self.surface.vertex(a), self.surface.vertex(b), self.surface.vertex(c));
        let normal = (b.position - a.position).cross(c.position - a.position);
        normal.normalize_or_zero().dot((a.normal + b.normal + c.normal).normalize_or_zero())
    }

    /// Flips toward a Delaunay mesh, unless the other diagonal follows the surface much worse.
    fn flip_thin_pairs(&mut self) {
        for [a, b] in self.surface.edges() {
            let (Some((_, c)), Some((_, d))) = (self.surface.wing(a, b), self.surface.wing(b, a))
            else {
                continue;
            };
            let cosine = |apex| {
                let to = |end| (self.position(end) - self.position(apex)).normalize_or_zero();
                to(a).dot(to(b))
            };
            let thinness = -(cosine(c) + cosine(d));
            let before = self.fit([a, b, c]).min(self.fit([b, a, d]));
            if thinness < 0.0 && before > 0.98 {
                continue;
            }
            let after = self.fit([a, d, c]).min(self.fit([b, c, d]));
            let along_seam = self.surface.vertex(c).on_seam && self.surface.vertex(d).on_seam;
            if thinness + 6.0 * (after - before) > 0.0
                && !along_seam
                && !self.surface.neighbours(c).contains(&d)
            {
                self.surface.flip(a, b);
            }
        }
    }

    /// Slides each vertex toward the middle of its neighbours, and back onto the clay.
    fn relax(&mut self) {
        for index in self.live_vertices() {
            let (mut pull, mut total) = (Vec3::ZERO, 0.0);
            for &other in self.surface.neighbours(index).as_slice() {
                let weight = self.stretch(index, other) / self.sizes[other as usize] + 1e-6;
                pull += (self.position(other) - self.position(index)) * weight;
                total += weight;
            }
            let vertex = &mut self.surface.vertices[index as usize];
            let mut target =
                vertex.position + (pull / total).reject_from_normalized(vertex.normal) * 0.8;
            if vertex.on_seam {
                target.x = 0.0;
            }
            (vertex.position, vertex.normal) = self.clay.project(target);
            vertex.position.x = if vertex.on_seam { 0.0 } else { vertex.position.x.max(5e-4) };
        }
    }

    /// Takes each normal at the scale of the mesh, so that finer creases do not alias.
    fn smooth_normals(&mut self) {
        for index in self.live_vertices() {
            let vertex = &mut self.surface.vertices[index as usize];
            vertex.normal = self.clay.normal(vertex.position, self.sizes[index as usize] * 0.4);
        }
    }
}
