//! A triangle mesh whose edges can be split, collapsed and flipped.

use bunraku::math::Vec3;
use smallvec::SmallVec;

use crate::rig::Side;

pub(super) type Ring = SmallVec<[u32; 12]>;

#[derive(Clone, Default)]
pub(crate) struct Surface {
    pub(super) vertices: Vec<Vertex>,
    /// `None` where a face was removed.
    pub(super) faces: Vec<Option<Face>>,
}

#[derive(Clone)]
pub(super) struct Vertex {
    pub(super) position: Vec3,
    pub(super) normal: Vec3,
    /// Lies on the mirror plane of a half mesh, or on a cut, and must stay there.
    pub(super) on_seam: bool,
    /// Empty once the vertex is removed.
    pub(super) faces: Ring,
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    /// Counter-clockwise from outside.
    pub(super) corners: [u32; 3],
    pub(super) label: usize,
}

impl Surface {
    pub(super) fn add_vertex(&mut self, position: Vec3, normal: Vec3, on_seam: bool) -> u32 {
        self.vertices.push(Vertex { position, normal, on_seam, faces: Ring::new() });
        self.vertices.len() as u32 - 1
    }

    pub(super) fn add_face(&mut self, corners: [u32; 3], label: usize) {
        for corner in corners {
            self.vertices[corner as usize].faces.push(self.faces.len() as u32);
        }
        self.faces.push(Some(Face { corners, label }));
    }

    fn remove_face(&mut self, index: u32) -> Face {
        let face = self.face(index);
        self.faces[index as usize] = None;
        for corner in face.corners {
            self.vertices[corner as usize].faces.retain(|other| *other != index);
        }
        face
    }

    pub(super) fn vertex(&self, index: u32) -> &Vertex {
        &self.vertices[index as usize]
    }

    pub(super) fn face(&self, index: u32) -> Face {
        self.faces[index as usize].expect("vertices list only live faces")
    }

    /// The two other corners of a face, in winding order after `vertex`.
    pub(super) fn across(&self, face: u32, vertex: u32) -> [u32; 2] {
        match self.face(face).corners {
            [a, b, c] if a == vertex => [b, c],
            [a, b, c] if b == vertex => [c, a],
            [a, b, _] => [a, b],
        }
    }

    /// The face in which `from` is followed by `to`, and its third corner.
    pub(super) fn wing(&self, from: u32, to: u32) -> Option<(u32, u32)> {
        for &face in self.vertex(from).faces.as_slice() {
            let [next, apex] = self.across(face, from);
            if next == to {
                return Some((face, apex));
            }
        }
        None
    }

    pub(super) fn neighbours(&self, vertex: u32) -> Ring {
        let mut ring = Ring::new();
        for &face in self.vertex(vertex).faces.as_slice() {
            let [next, previous] = self.across(face, vertex);
            ring.push(next);
            if self.vertex(vertex).on_seam && self.wing(vertex, previous).is_none() {
                ring.push(previous);
            }
        }
        ring
    }

    /// Every edge, once.
    pub(super) fn edges(&self) -> Vec<[u32; 2]> {
        let mut edges = Vec::new();
        for Face { corners: [a, b, c], .. } in self.faces.iter().flatten() {
            for [from, to] in [[*a, *b], [*b, *c], [*c, *a]] {
                if from < to || self.vertex(from).on_seam && self.wing(to, from).is_none() {
                    edges.push([from, to]);
                }
            }
        }
        edges
    }

    pub(super) fn is_border(&self, a: u32, b: u32) -> bool {
        self.wing(a, b).is_none() || self.wing(b, a).is_none()
    }

    /// Puts the new vertex `middle` into an edge. The halves of a face keep its label.
    pub(super) fn split(&mut self, [a, b]: [u32; 2], middle: u32) {
        for (from, to) in [(a, b), (b, a)] {
            if let Some((face, apex)) = self.wing(from, to) {
                let label = self.remove_face(face).label;
                self.add_face([from, middle, apex], label);
                self.add_face([middle, to, apex], label);
            }
        }
    }

    /// Whether merging the ends of an edge leaves a manifold.
    pub(super) fn can_collapse(&self, a: u32, b: u32) -> bool {
        let (around_a, around_b) = (self.neighbours(a), self.neighbours(b));
        let shared = around_a.iter().filter(|vertex| around_b.contains(vertex)).count();
        shared == if self.is_border(a, b) { 1 } else { 2 }
    }

    pub(super) fn collapse(&mut self, gone: u32, kept: u32) {
        for index in self.vertex(gone).faces.clone() {
            let [next, previous] = self.across(index, gone);
            if next == kept || previous == kept {
                self.remove_face(index);
            } else {
                let face = Face { corners: [kept, next, previous], ..self.face(index) };
                self.faces[index as usize] = Some(face);
                self.vertices[kept as usize].faces.push(index);
            }
        }
        self.vertices[gone as usize].faces.clear();
    }

    /// Replaces an inner edge by the other diagonal of its two faces.
    pub(super) fn flip(&mut self, a: u32, b: u32) {
        if let (Some((left, c)), Some((right, d))) = (self.wing(a, b), self.wing(b, a)) {
            let labels = [left, right].map(|face| self.remove_face(face).label);
            self.add_face([a, d, c], labels[0]);
            self.add_face([b, c, d], labels[1]);
        }
    }

    /// The half mesh joined to its reflection, without the removed vertices.
    pub(super) fn mirrored(&self) -> Self {
        let mut whole = Self::default();
        let mut copies = vec![[0; 2]; self.vertices.len()];
        for (vertex, copy) in self.vertices.iter().zip(&mut copies) {
            let Vertex { position, normal, .. } = *vertex;
            let mut add =
                |side: Side| whole.add_vertex(side.point(position), side.point(normal), false);
            if !vertex.faces.is_empty() {
                *copy = if vertex.on_seam { [add(Side::Left); 2] } else { Side::BOTH.map(add) };
            }
        }
        for face in self.faces.iter().flatten() {
            let [a, b, c] = face.corners.map(|corner| copies[corner as usize]);
            whole.add_face([a[0], b[0], c[0]], face.label);
            whole.add_face([a[1], c[1], b[1]], face.label);
        }
        whole
    }
}
