//! Cuts the mesh along the outlines of regions, so that their borders are crisp at any density.

use bunraku::math::Vec3;

use super::Surface;

/// A vertex this near to a cut, as a share of its edge, moves onto it and spares a sliver.
const SNAP: f32 = 0.3;
/// A vertex this near to a cut, in metres, counts as on it.
const TOLERANCE: f32 = 5e-5;
/// Set in the labels of the faces that are still candidates for the region.
const CANDIDATE: usize = 1 << 16;

type Limit = Box<dyn Fn(Vec3) -> f32>;

/// The part of a surface that is within all of some limits. Each limit is cut by itself, so
/// corners are sharp and a region may be thinner than a triangle.
#[derive(Default)]
pub(crate) struct Region {
    limits: Vec<Limit>,
}

impl Region {
    /// Keeps the points at which `measure`, a smooth function in metres, is below `level`.
    pub(crate) fn below(mut self, level: f32, measure: impl Fn(Vec3) -> f32 + 'static) -> Self {
        self.limits.push(Box::new(move |point| measure(point) - level));
        self
    }

    pub(crate) fn above(self, level: f32, measure: impl Fn(Vec3) -> f32 + 'static) -> Self {
        self.below(-level, move |point| -measure(point))
    }

    pub(crate) fn between(
        self,
        low: f32,
        high: f32,
        measure: impl Fn(Vec3) -> f32 + Copy + 'static,
    ) -> Self {
        self.above(low, measure).below(high, measure)
    }
}

impl Surface {
    /// Gives `label` to the faces within `region` that still have label 0.
    pub(crate) fn claim(&mut self, region: &Region, label: usize) {
        let mut faces = self.faces_touching(region);
        self.relabel(&faces, CANDIDATE);
        for limit in &region.limits {
            faces = self.trim(faces, limit);
        }
        self.relabel(&faces, label);
    }

    fn relabel(&mut self, faces: &[u32], label: usize) {
        for &index in faces {
            if let Some(face) = &mut self.faces[index as usize] {
                face.label = label;
            }
        }
    }

    fn faces_touching(&self, region: &Region) -> Vec<u32> {
        let unclaimed = |&face: &u32| self.faces[face as usize].is_some_and(|face| face.label == 0);
        let mut faces: Vec<u32> = (0..self.faces.len() as u32).filter(unclaimed).collect();
        for limit in &region.limits {
            let values = self.measure(&faces, limit);
            faces.retain(|&face| {
                let values = Vec3::from(self.face(face).corners.map(|v| values[v as usize]));
                // Snapping to another limit may yet carry a corner across this one.
                values.min_element() < SNAP * (values.max_element() - values.min_element())
            });
        }
        faces
    }

    /// The limit's value by vertex, at the corners of `faces`.
    fn measure(&self, faces: &[u32], limit: &Limit) -> Vec<f32> {
        let mut values = vec![f32::NAN; self.vertices.len()];
        for &face in faces {
            for corner in self.face(face).corners {
                if values[corner as usize].is_nan() {
                    let value = limit(self.vertex(corner).position);
                    values[corner as usize] = if value.abs() < TOLERANCE { 0.0 } else { value };
                }
            }
        }
        values
    }

    /// Cuts the candidates along one limit, and returns those inside it.
    fn trim(&mut self, mut faces: Vec<u32>, limit: &Limit) -> Vec<u32> {
        let mut values = self.measure(&faces, limit);
        let first_new = self.faces.len() as u32;
        let crossed = self.crossed_edges(&faces, &values);
        for snapping in [true, false] {
            for &edge in &crossed {
                if values[edge[0] as usize] * values[edge[1] as usize] < 0.0 {
                    self.cut_edge(edge, limit, &mut values, snapping);
                }
            }
        }
        faces.extend(first_new..self.faces.len() as u32);
        faces.retain(|&face| self.faces[face as usize].is_some_and(|face| face.label == CANDIDATE));
        let (inside, outside): (Vec<u32>, Vec<u32>) = faces.iter().partition(|&&face| {
            let [a, b, c] = self.face(face).corners;
            let sum = values[a as usize] + values[b as usize] + values[c as usize];
            let center = || [a, b, c].map(|v| self.vertex(v).position).iter().sum::<Vec3>() / 3.0;
            sum < 0.0 || sum == 0.0 && limit(center()) < 0.0
        });
        self.relabel(&outside, 0);
        inside
    }

    fn crossed_edges(&self, faces: &[u32], values: &[f32]) -> Vec<[u32; 2]> {
        let mut edges = Vec::new();
        for &face in faces {
            let [a, b, c] = self.face(face).corners;
            for [from, to] in [[a, b], [b, c], [c, a]] {
                if values[from as usize] * values[to as usize] < 0.0 {
                    edges.push([from.min(to), from.max(to)]);
                }
            }
        }
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    /// Moves an end of the edge onto the cut if `snapping`, and otherwise splits the edge there.
    fn cut_edge(&mut self, edge: [u32; 2], limit: &Limit, values: &mut Vec<f32>, snapping: bool) {
        let (from, to) = (self.vertex(edge[0]), self.vertex(edge[1]));
        let chord = to.position - from.position;
        // The edge bows outward as the normals at its ends suggest.
        let bow = (to.normal * chord.dot(to.normal) - from.normal * chord.dot(from.normal)) * 0.5;
        let point = |t: f32| from.position + chord * t + bow * (t * (1.0 - t));
        let t = root(|t| limit(point(t)), values[edge[0] as usize] < 0.0);
        let (position, normal) = (point(t), from.normal.lerp(to.normal, t).normalize());
        let nearer = edge[usize::from(t > 0.5)];
        if !snapping {
            let middle = self.add_vertex(position, normal, true);
            values.push(0.0);
            self.split(edge, middle);
        } else if t.min(1.0 - t) < SNAP && self.may_snap(nearer, position) {
            let vertex = &mut self.vertices[nearer as usize];
            (vertex.position, vertex.normal, vertex.on_seam) = (position, normal, true);
            values[nearer as usize] = 0.0;
        }
    }

    /// Whether a vertex is on no earlier cut, and can move without folding a face over.
    fn may_snap(&self, index: u32, position: Vec3) -> bool {
        let vertex = self.vertex(index);
        !vertex.on_seam
            && vertex.faces.iter().all(|&face| {
                let [b, c] = self.across(face, index).map(|v| self.vertex(v).position - position);
                b.cross(c).normalize_or_zero().dot(vertex.normal) > 0.6
            })
    }
}

/// Where a function changes sign in 0..1, by bisection.
fn root(function: impl Fn(f32) -> f32, starts_negative: bool) -> f32 {
    let (mut t, mut step) = (0.5, 0.25);
    for _ in 0..10 {
        t += if (function(t) < 0.0) == starts_negative { step } else { -step };
        step /= 2.0;
    }
    t
}
