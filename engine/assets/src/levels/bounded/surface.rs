//! The mesh while it is being collapsed.

use crate::levels::corners::{Corner, Corners};
use crate::levels::shapes::Shape;
use crate::levels::triangle::Triangle;
use glam::Vec3A;

/// The least cosine of the angle that a collapse may turn a face by.
const LEAST_ALIGNMENT: f32 = 0.2;
/// The least share of its area that a face may keep: a sliver has no direction to test.
const LEAST_AREA: f32 = 1e-3;
/// A point with more faces stays until its neighbours have gone: it is slow to judge.
const MOST_FACES: usize = 32;

pub(super) struct Surface<'a> {
    corners: &'a Corners<'a>,
    bind: &'a Shape<'a>,
    /// `None` once collapsed.
    faces: Vec<Option<Face>>,
    face_count: usize,
    /// For each face, the samples of the original that it stands for.
    samples: Vec<Vec<u32>>,
    /// By the number of the first vertex at the position.
    points: Vec<Point>,
    live_points: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    pub(super) number: u32,
    pub(super) corners: [Corner; 3],
    pub(super) points: [u32; 3],
    /// In the bind pose.
    pub(super) triangle: Triangle,
}

#[derive(Clone, Default)]
struct Point {
    faces: Vec<u32>,
    /// No collapse of this point costs less, until its surroundings change.
    least_cost: f32,
    changed: bool,
}

/// A proposal to move one point onto another.
#[derive(Default)]
pub(super) struct Collapse {
    pub(super) from: u32,
    pub(super) to: u32,
    /// The faces that would be around `to`: first those that move, then those that stay.
    pub(super) faces: Vec<Face>,
    pub(super) moved_count: usize,
    /// Each sample around `from`, and the face that takes it over.
    pub(super) handovers: Vec<(u32, u32)>,
}

impl Face {
    #[inline]
    pub(super) fn vertices(&self) -> [u32; 3] {
        [self.corners[0].vertex, self.corners[1].vertex, self.corners[2].vertex]
    }

    #[inline]
    pub(super) fn corner_at(&self, point: u32) -> Option<usize> {
        self.points.iter().position(|&own| own == point)
    }
}

impl<'a> Surface<'a> {
    pub(super) fn new(triangles: &[[Corner; 3]], corners: &'a Corners, bind: &'a Shape) -> Self {
        let mut points = vec![Point::default(); corners.vertex_count()];
        let mut faces = Vec::new();
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| corners.point(corner));
            if a != b && b != c && c != a {
                let (number, own) = (faces.len() as u32, [a, b, c]);
                own.iter().for_each(|&point| points[point as usize].faces.push(number));
                let face =
                    Face { number, corners: *triangle, points: own, triangle: bind.triangle(own) };
                faces.push(Some(face));
            }
        }
        let (face_count, samples) = (faces.len(), vec![Vec::new(); faces.len()]);
        let live_points = (0..points.len() as u32).collect();
        Self { corners, bind, faces, face_count, samples, points, live_points }
    }

    pub(super) fn face_count(&self) -> usize {
        self.face_count
    }

    pub(super) fn faces(&self) -> impl Iterator<Item = &Face> {
        self.faces.iter().flatten()
    }

    pub(super) fn triangles(&self) -> Vec<[Corner; 3]> {
        self.faces().map(|face| face.corners).collect()
    }

    pub(super) fn position(&self, point: u32) -> Vec3A {
        self.bind.positions[point as usize].into()
    }

    pub(super) fn faces_around(&self, point: u32) -> impl Iterator<Item = &Face> {
        self.points[point as usize].faces.iter().filter_map(|&f| self.faces[f as usize].as_ref())
    }

    pub(super) fn samples(&self, face: &Face) -> &[u32] {
        &self.samples[face.number as usize]
    }

    pub(super) fn give_sample(&mut self, sample: u32, face: u32) {
        self.samples[face as usize].push(sample);
    }

    /// Starts a round: the points that might go within the limit, the likeliest first.
    pub(super) fn hopeful_points(&mut self, limit: f32) -> Vec<u32> {
        let points = &mut self.points;
        self.live_points.retain(|&point| !points[point as usize].faces.is_empty());
        let mut hopeful = self.live_points.clone();
        hopeful.retain(|&point| {
            let point = &mut points[point as usize];
            point.changed = false;
            point.least_cost <= limit && point.faces.len() <= MOST_FACES
        });
        let cost = |point: &u32| points[*point as usize].least_cost;
        hopeful.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        hopeful
    }

    pub(super) fn has_changed(&self, point: u32) -> bool {
        self.points[point as usize].changed
    }

    pub(super) fn rule_out_below(&mut self, point: u32, cost: f32) {
        self.points[point as usize].least_cost = cost;
    }

    /// Nearest first.
    pub(super) fn neighbours(&self, point: u32) -> Vec<u32> {
        let mut neighbours = Vec::with_capacity(8);
        for face in self.faces_around(point) {
            for other in face.points {
                if other != point && !neighbours.contains(&other) {
                    neighbours.push(other);
                }
            }
        }
        let distance = |&other: &u32| self.position(other).distance_squared(self.position(point));
        neighbours.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        neighbours
    }

    /// Lays out the faces after a collapse, all but their corners. False if one would turn over.
    pub(super) fn draft(&self, from: u32, to: u32, reach: f32, collapse: &mut Collapse) -> bool {
        (collapse.from, collapse.to) = (from, to);
        collapse.faces.clear();
        for old in self.faces_around(from) {
            let (Some(corner), None) = (old.corner_at(from), old.corner_at(to)) else { continue };
            let mut new = *old;
            (new.points[corner], new.triangle.0[corner]) = (to, self.position(to));
            let (before, after) = (old.triangle.normal(), new.triangle.normal());
            let turns = before.dot(after) < LEAST_ALIGNMENT * before.length() * after.length();
            if turns || after.length() < before.length() * LEAST_AREA {
                return false;
            }
            collapse.faces.push(new);
        }
        collapse.moved_count = collapse.faces.len();
        collapse.faces.extend(self.faces_around(to).filter(|face| face.corner_at(from).is_none()));
        if collapse.faces.is_empty() {
            // A loose piece vanishes, and any other face within reach may stand for it.
            collapse.faces.extend(self.faces_near_those_around(from, reach));
        }
        true
    }

    fn faces_near_those_around(&self, point: u32, reach: f32) -> impl Iterator<Item = &Face> {
        let corners = || self.faces_around(point).flat_map(|face| face.triangle.0);
        let min = corners().fold(Vec3A::INFINITY, Vec3A::min) - reach;
        let max = corners().fold(Vec3A::NEG_INFINITY, Vec3A::max) + reach;
        self.faces().filter(move |face| {
            let [a, b, c] = face.triangle.0;
            let overlaps = a.max(b).max(c).cmpge(min) & a.min(b).min(c).cmple(max);
            overlaps.all() && face.corner_at(point).is_none()
        })
    }

    /// Completes a draft that has passed the quick tests. False if a corner leaves its island.
    pub(super) fn choose_corners(&self, collapse: &mut Collapse) -> bool {
        let mut whole = true;
        for face in &mut collapse.faces[..collapse.moved_count] {
            if let Some(corner) = face.corner_at(collapse.to) {
                face.corners[corner] = self.corners.moved(face.corners[corner], collapse.to);
            }
            if !face.corners.iter().all(Corner::is_whole) {
                match self.corners.on_shared_island(face.corners) {
                    Some(corners) => face.corners = corners,
                    None => whole = false,
                }
            }
        }
        whole
    }

    pub(super) fn apply(&mut self, collapse: &Collapse) {
        for number in std::mem::take(&mut self.points[collapse.from as usize].faces) {
            let Some(face) = self.faces[number as usize].take() else { continue };
            self.face_count -= 1;
            self.samples[number as usize].clear();
            for point in face.points {
                let point = &mut self.points[point as usize];
                point.faces.retain(|&other| other != number);
                (point.least_cost, point.changed) = (0.0, true);
            }
        }
        for face in &collapse.faces[..collapse.moved_count] {
            self.faces[face.number as usize] = Some(*face);
            self.face_count += 1;
            face.points
                .iter()
                .for_each(|&point| self.points[point as usize].faces.push(face.number));
        }
        for &(sample, face) in &collapse.handovers {
            self.give_sample(sample, face);
        }
    }
}
