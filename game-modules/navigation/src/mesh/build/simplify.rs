//! Takes out vertices one by one, and fills each hole with fewer triangles.
//!
//! No step can fold the surface, part it or close a hole, and walls only ever move inwards. So
//! whatever was connected stays so, and the agent's clearance holds.

use crate::plane::{holds, interpolate, nearest_on_segment, side};
use bunraku::math::{DVec2, DVec3, Vec3Swizzles};
use std::mem::take;

/// How far a wall may move, in cells, and the floor, in voxels. What is exactly flat or straight
/// goes first, which leaves vertices on the true creases. A slanting wall's stairs are √2 deep.
const TOLERANCES: [(f64, f64); 3] = [(0.0, 1e-6), (0.0, 1.5), (1.45, 3.0)];
/// A vertex with more triangles than this waits until its neighbours have gone.
const MOST_AROUND: usize = 24;

#[derive(Default)]
struct Vertex {
    point: DVec3,
    triangles: Vec<usize>,
    /// The corners that were cut off by the wall that starts here.
    cut_off: Vec<DVec2>,
}

struct Triangle {
    corners: [u32; 3],
    /// Points of the true floor within it.
    samples: Vec<DVec3>,
}

/// A mesh in the making, in voxels.
#[derive(Default)]
pub(super) struct Draft {
    vertices: Vec<Vertex>,
    triangles: Vec<Option<Triangle>>,
    vacant: Vec<usize>,
}

impl Draft {
    pub(super) fn add_vertex(&mut self, point: DVec3) -> u32 {
        self.vertices.push(Vertex { point, ..Default::default() });
        self.vertices.len() as u32 - 1
    }

    pub(super) fn add_triangle(&mut self, corners: [u32; 3], samples: Vec<DVec3>) {
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.triangles.push(None);
            self.triangles.len() - 1
        });
        self.triangles[index] = Some(Triangle { corners, samples });
        corners.iter().for_each(|corner| self.vertices[*corner as usize].triangles.push(index));
    }

    pub(super) fn simplify(mut self) -> (Vec<DVec3>, Vec<[u32; 3]>) {
        TOLERANCES.into_iter().for_each(|tolerances| self.thin_out(tolerances));
        let mut points = Vec::new();
        let renumber = |vertex: &Vertex| {
            let number = points.len() as u32;
            points.extend((!vertex.triangles.is_empty()).then_some(vertex.point));
            number
        };
        let numbers: Vec<_> = self.vertices.iter().map(renumber).collect();
        let triangles = self.triangles.iter().flatten();
        (points, triangles.map(|it| it.corners.map(|corner| numbers[corner as usize])).collect())
    }

    /// Works in rounds, in each of which no two neighbours go, so that triangles grow evenly.
    fn thin_out(&mut self, tolerances: (f64, f64)) {
        let mut round: Vec<_> = (0..self.vertices.len() as u32).collect();
        let mut is_waiting = vec![false; round.len()];
        while !round.is_empty() {
            for vertex in take(&mut round) {
                if is_waiting[vertex as usize] {
                    continue;
                }
                for neighbour in self.remove(vertex, tolerances).into_iter().flatten() {
                    if !std::mem::replace(&mut is_waiting[neighbour as usize], true) {
                        round.push(neighbour);
                    }
                }
            }
            round.iter().for_each(|vertex| is_waiting[*vertex as usize] = false);
        }
    }

    fn at(&self, vertex: u32) -> DVec2 {
        self.vertices[vertex as usize].point.xz()
    }

    fn around(&self, vertex: u32) -> impl Iterator<Item = &Triangle> {
        self.vertices[vertex as usize].triangles.iter().flat_map(|index| &self.triangles[*index])
    }

    /// Returns the vertex's neighbours if it went.
    fn remove(&mut self, vertex: u32, (sideways, upright): (f64, f64)) -> Option<Vec<u32>> {
        let (ring, is_on_wall) = self.ring(vertex)?;
        let cut_off = if is_on_wall { self.cut(vertex, &ring, sideways)? } else { Vec::new() };
        let mut filling = self.fill(ring.clone())?;
        let samples = self.around(vertex).flat_map(|triangle| &triangle.samples);
        for sample in [&self.vertices[vertex as usize].point].into_iter().chain(samples) {
            let outline = |triangle: &Triangle| triangle.corners.map(|corner| self.at(corner));
            let Some(home) = filling.iter_mut().find(|it| holds(outline(it), sample.xz())) else {
                continue;
            };
            let heights = home.corners.map(|corner| self.vertices[corner as usize].point.y);
            if (interpolate(outline(home), heights, sample.xz()) - sample.y).abs() > upright {
                return None;
            }
            home.samples.push(*sample);
        }
        for index in take(&mut self.vertices[vertex as usize]).triangles {
            for corner in self.triangles[index].take().into_iter().flat_map(|it| it.corners) {
                self.vertices[corner as usize].triangles.retain(|other| *other != index);
            }
            self.vacant.push(index);
        }
        filling.into_iter().for_each(|it| self.add_triangle(it.corners, it.samples));
        if is_on_wall {
            self.vertices[ring[ring.len() - 1] as usize].cut_off = cut_off;
        }
        Some(ring)
    }

    /// A vertex's neighbours, counter-clockwise, and whether a wall parts the last from the first.
    fn ring(&self, vertex: u32) -> Option<(Vec<u32>, bool)> {
        let count = self.vertices[vertex as usize].triangles.len();
        if !(1..=MOST_AROUND).contains(&count) {
            return None;
        }
        let far_edge = |triangle: &Triangle| match triangle.corners {
            [own, a, b] | [b, own, a] | [a, b, own] if own == vertex => [a, b],
            _ => unreachable!("a vertex lists only its own triangles"),
        };
        let edges: Vec<_> = self.around(vertex).map(far_edge).collect();
        let loose = edges.iter().find(|[from, _]| edges.iter().all(|[_, to]| to != from));
        let mut ring = vec![loose.unwrap_or(&edges[0])[0]];
        while ring.len() < count + usize::from(loose.is_some()) {
            ring.push(edges.iter().find(|[from, _]| Some(from) == ring.last())?[1]);
        }
        Some((ring, loose.is_some()))
    }

    /// The corners that a wall past `vertex` would cut off, if it may be built.
    fn cut(&self, vertex: u32, ring: &[u32], tolerance: f64) -> Option<Vec<DVec2>> {
        let [after, between @ .., before] = ring else { return None };
        let (wall, at) = ([self.at(*before), self.at(*after)], self.at(vertex));
        let depth = -side(wall[0], wall[1], at);
        let keeps_floor = match between {
            [] => self.around(*before).filter(|it| it.corners.contains(after)).count() == 2,
            _ => between.iter().all(|other| side(wall[0], wall[1], self.at(*other)) > 0.0),
        };
        let earlier = [*before, vertex].map(|it| &self.vertices[it as usize].cut_off);
        let corners = || earlier.into_iter().flatten().copied().chain((depth > 0.0).then_some(at));
        let is_near =
            |corner: DVec2| nearest_on_segment(wall, corner).distance(corner) <= tolerance;
        (depth >= 0.0 && keeps_floor && corners().all(is_near)).then(|| corners().collect())
    }

    /// Clips the ears of a polygon, the one with the shortest base first.
    fn fill(&self, mut ring: Vec<u32>) -> Option<Vec<Triangle>> {
        let mut triangles = Vec::with_capacity(ring.len());
        while ring.len() >= 3 {
            let ear = |tip: usize| [ring.len() - 1, 0, 1].map(|it| ring[(tip + it) % ring.len()]);
            let mut best = (f64::INFINITY, None);
            for tip in 0..ring.len() {
                let corners = ear(tip);
                let [a, b, c] = corners.map(|corner| self.at(corner));
                let intrudes = |it: &u32| !corners.contains(it) && holds([a, b, c], self.at(*it));
                let base = a.distance_squared(c);
                if base < best.0 && side(a, b, c) > 0.0 && !ring.iter().any(intrudes) {
                    best = (base, Some(tip));
                }
            }
            triangles.push(Triangle { corners: ear(best.1?), samples: Vec::new() });
            ring.remove(best.1?);
        }
        Some(triangles)
    }
}
