//! What a collapse costs: the greatest squared distance between the surface and the original.
//!
//! Samples of the original belong to faces, and are handed on when their face changes. The other
//! way, points of each changed face are looked up in the original.

use super::surface::{Collapse, Face, Surface};
use crate::levels::looks::{Look, Looks};
use crate::levels::shapes::Shapes;
use crate::levels::tree::Entry;
use glam::Vec3A;
use std::collections::HashSet;

const CENTRE: [f32; 3] = [1.0 / 3.0; 3];
/// The share of the mesh's size that lies between samples on an edge.
const EDGE_SPACING: f32 = 0.04;
const MOST_EDGE_PIECES: f32 = 4.0;
/// The share of the mesh's size that a vertex of a level's own is worth: all finer levels carry it.
const PATCH_WORTH: f32 = 0.02;

pub(super) struct Judge<'a> {
    shapes: &'a Shapes<'a>,
    looks: &'a Looks<'a>,
    samples: Vec<Sample>,
    /// Each sample's place in each deformed shape.
    deformed: Vec<Vec3A>,
    /// The triangle of the original that was found last.
    guess: &'a Entry,
    size: f32,
}

struct Sample {
    position: Vec3A,
    look: Look,
}

impl<'a> Judge<'a> {
    /// Samples the surface as it is now: vertices, the centres of faces, and along long edges.
    pub(super) fn new(
        surface: &mut Surface,
        shapes: &'a Shapes,
        looks: &'a Looks,
        size: f32,
    ) -> Self {
        let guess = shapes.bind().tree.any_triangle();
        let (samples, deformed) = (Vec::new(), Vec::new());
        let mut judge = Self { shapes, looks, samples, deformed, guess, size };
        let (mut corners, mut edges) = (HashSet::new(), HashSet::new());
        let mut places = Vec::new();
        for face in surface.faces().copied().collect::<Vec<_>>() {
            for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                if corners.insert(face.corners[from]) {
                    places.push(along(from, to, 0.0));
                }
                let length = face.triangle.0[from].distance(face.triangle.0[to]);
                let pieces = (length / (size * EDGE_SPACING)).ceil().min(MOST_EDGE_PIECES);
                let (a, b) = (face.points[from], face.points[to]);
                if pieces > 1.0 && edges.insert((a.min(b), a.max(b))) {
                    places.extend((1..pieces as u32).map(|i| along(from, to, i as f32 / pieces)));
                }
            }
            for weights in places.drain(..).chain([CENTRE]) {
                surface.give_sample(judge.samples.len() as u32, face.number);
                judge.add_sample(&face, weights);
            }
        }
        judge
    }

    fn add_sample(&mut self, face: &Face, weights: [f32; 3]) {
        let look = self.looks.at(&face.corners, &face.triangle, weights);
        self.samples.push(Sample { position: face.triangle.at(weights), look });
        let shapes = self.shapes.deformed().iter();
        self.deformed.extend(shapes.map(|shape| shape.triangle(face.vertices()).at(weights)));
    }

    /// Completes the draft if it is within the limit. Above the limit, the cost is a lower bound.
    pub(super) fn cost(&mut self, surface: &Surface, collapse: &mut Collapse, limit: f32) -> f32 {
        // Most drafts fail at the very point that they remove.
        let mut gap = f32::INFINITY;
        let removed = surface.position(collapse.from);
        let near = collapse.faces.iter().any(|face| {
            gap = gap.min(face.triangle.distance_squared(removed));
            gap <= limit
        });
        if !near {
            return gap;
        }
        let patch_cost = (self.size * PATCH_WORTH).powi(2);
        if !surface.choose_corners(collapse) && patch_cost > limit {
            return patch_cost;
        }
        let cost = self.hand_over_samples(surface, collapse, limit);
        if cost > limit { cost } else { cost.max(self.straying(collapse, limit)) }
    }

    fn hand_over_samples(&self, surface: &Surface, collapse: &mut Collapse, limit: f32) -> f32 {
        collapse.handovers.clear();
        let mut highest = 0.0_f32;
        let mut taker = 0;
        for face in surface.faces_around(collapse.from) {
            for &sample in surface.samples(face) {
                let cost = self.find_taker(sample, &collapse.faces, limit, &mut taker);
                if cost > limit {
                    return cost;
                }
                highest = highest.max(cost);
                collapse.handovers.push((sample, collapse.faces[taker].number));
            }
        }
        highest
    }

    /// Goes round the faces from `taker` on, and stops at the first within the limit.
    fn find_taker(&self, sample: u32, faces: &[Face], limit: f32, taker: &mut usize) -> f32 {
        let mut least = f32::INFINITY;
        for _ in 0..faces.len() {
            least = least.min(self.sample_cost(sample as usize, &faces[*taker], limit));
            if least <= limit {
                break;
            }
            *taker = if *taker + 1 < faces.len() { *taker + 1 } else { 0 };
        }
        least
    }

    #[inline]
    fn sample_cost(&self, sample: usize, face: &Face, limit: f32) -> f32 {
        let Sample { position, look } = &self.samples[sample];
        let weights = face.triangle.nearest(*position);
        let mut cost = face.triangle.at(weights).distance_squared(*position);
        if cost > limit {
            return cost;
        }
        let seen = self.looks.at(&face.corners, &face.triangle, weights);
        cost = cost.max(self.looks.difference(look, &seen, &face.triangle, limit));
        let shapes = self.shapes.deformed();
        for (shape, &position) in shapes.iter().zip(&self.deformed[sample * shapes.len()..]) {
            if cost > limit {
                break;
            }
            let triangle = shape.triangle(face.vertices());
            let carried = triangle.at(weights).distance_squared(position);
            cost = cost.max(if carried > limit {
                triangle.distance_squared(position)
            } else {
                carried
            });
        }
        cost
    }

    /// How far the moved faces leave the original, at their centres and along their new edges.
    fn straying(&mut self, collapse: &Collapse, limit: f32) -> f32 {
        let mut highest = 0.0_f32;
        for face in &collapse.faces[..collapse.moved_count] {
            let moved = face.corner_at(collapse.to).unwrap_or(0);
            let (next, last) = ((moved + 1) % 3, (moved + 2) % 3);
            for weights in [along(moved, next, 0.5), CENTRE, along(moved, last, 0.5)] {
                highest = highest.max(self.distance_to_original(face, weights, limit));
                if highest > limit {
                    return highest;
                }
            }
        }
        highest
    }

    fn distance_to_original(&mut self, face: &Face, weights: [f32; 3], limit: f32) -> f32 {
        let tree = &self.shapes.bind().tree;
        let mut highest = tree.nearest(face.triangle.at(weights), limit, &mut self.guess);
        let under = self.shapes.vertices_of(self.guess);
        for shape in self.shapes.deformed() {
            if highest > limit {
                break;
            }
            let point = shape.triangle(face.vertices()).at(weights);
            let mut distance = shape.triangle(under).distance_squared(point);
            if distance > limit {
                distance = shape.tree.nearest(point, limit, &mut shape.tree.any_triangle());
            }
            highest = highest.max(distance);
        }
        highest
    }
}

/// The weights of a point on the edge between two corners.
fn along(from: usize, to: usize, share: f32) -> [f32; 3] {
    let mut weights = [0.0; 3];
    (weights[from], weights[to]) = (1.0 - share, share);
    weights
}
