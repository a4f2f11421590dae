//! Raises each labelled region by its own thickness and walls the steps between them, so that
//! hems have an edge and the surface stays closed.

use bunraku::math::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Surface;

/// A mesh whose vertices are doubled along borders, where the label or the normal jumps.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Embossed {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) normals: Vec<Vec3>,
    pub(crate) labels: Vec<usize>,
    /// Where each vertex was before it was raised.
    pub(crate) bases: Vec<Vec3>,
    pub(crate) indices: Vec<u32>,
}

/// What tells the copies of one vertex apart.
#[derive(Clone, Copy, PartialEq)]
struct Copying {
    label: usize,
    height: f32,
    wall: bool,
}

struct Embossing<'a> {
    surface: &'a Surface,
    thicknesses: &'a [f32],
    copies: Vec<SmallVec<[(Copying, u32); 2]>>,
    mesh: Embossed,
}

/// `thicknesses` are in metres, by label.
pub(crate) fn emboss(surface: &Surface, thicknesses: &[f32]) -> Embossed {
    let copies = vec![SmallVec::new(); surface.vertices.len()];
    let mut embossing = Embossing { surface, thicknesses, copies, mesh: Embossed::default() };
    for face in surface.faces.iter().flatten() {
        let top = Copying { label: face.label, height: thicknesses[face.label], wall: false };
        let [a, b, c] = face.corners;
        let corners = face.corners.map(|corner| embossing.copy(corner, top));
        embossing.mesh.indices.extend(corners);
        for edge in [[a, b], [b, c], [c, a]] {
            embossing.wall(edge, top);
        }
    }
    embossing.mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize());
    embossing.mesh
}

impl Embossing<'_> {
    fn copy(&mut self, index: u32, kind: Copying) -> u32 {
        let copies = &mut self.copies[index as usize];
        if let Some(&(_, copy)) = copies.iter().find(|(other, _)| *other == kind) {
            return copy;
        }
        let (vertex, copy) = (self.surface.vertex(index), self.mesh.positions.len() as u32);
        self.mesh.positions.push(vertex.position + vertex.normal * kind.height);
        self.mesh.normals.push(vertex.normal);
        self.mesh.labels.push(kind.label);
        self.mesh.bases.push(vertex.position);
        copies.push((kind, copy));
        copy
    }

    fn height(&self, face: u32) -> f32 {
        self.thicknesses[self.surface.face(face).label]
    }

    /// Builds the wall down from an edge of a raised face, if the face beyond is lower.
    fn wall(&mut self, [from, to]: [u32; 2], top: Copying) {
        let Some((beyond, _)) = self.surface.wing(to, from) else { return };
        let bottom = self.height(beyond);
        if bottom >= top.height {
            return;
        }
        let (start, end) = (self.surface.vertex(from), self.surface.vertex(to));
        let outward = (end.position - start.position).cross(start.normal).normalize_or_zero();
        let [left, right] = [from, to].map(|vertex| self.post(vertex, top, bottom));
        for &copy in left.iter().chain(&right) {
            self.mesh.normals[copy as usize] += outward;
        }
        for pair in left.windows(2) {
            self.mesh.indices.extend([pair[0], pair[1], right[0]]);
        }
        for pair in right.windows(2) {
            self.mesh.indices.extend([left[left.len() - 1], pair[1], pair[0]]);
        }
    }

    /// One end of a wall from the top down, with a vertex for every level that meets there.
    fn post(&mut self, vertex: u32, top: Copying, bottom: f32) -> Vec<u32> {
        let faces = &self.surface.vertex(vertex).faces;
        let mut heights: Vec<f32> = faces.iter().map(|&face| self.height(face)).collect();
        heights.retain(|height| (bottom..=top.height).contains(height));
        heights.sort_by(|a, b| b.total_cmp(a));
        heights.dedup();
        let level = |height| self.copy(vertex, Copying { height, wall: true, ..top });
        heights.into_iter().map(level).collect()
    }
}
