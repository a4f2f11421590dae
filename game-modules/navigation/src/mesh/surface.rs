//! Triangles that know their neighbours. Floors above one another overlap in plan and share nothing.

use crate::plane::{interpolate, side};
use bunraku::math::{DVec2, DVec3, Vec3Swizzles};
use std::collections::BTreeMap;

/// A place on the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub(super) triangle: u32,
    pub(super) at: DVec2,
}

/// The side of a triangle that runs from its vertex `index` to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) triangle: u32,
    pub(super) index: u8,
}

impl Edge {
    pub(super) fn all_of(triangle: u32) -> [Self; 3] {
        [0, 1, 2].map(|index| Self { triangle, index })
    }

    /// The following side of the same triangle.
    pub(super) fn next(self) -> Self {
        Self { index: (self.index + 1) % 3, ..self }
    }
}

/// A vertex where a wall juts out. Shortest paths turn nowhere else.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    /// The wall that starts at it.
    pub(super) leaving: Edge,
    /// The far ends of its two walls.
    pub(super) wall_ends: [DVec2; 2],
}

pub(super) struct Surface {
    pub(super) vertices: Vec<DVec3>,
    /// Counter-clockwise in plan, and none without area.
    pub(super) triangles: Vec<[u32; 3]>,
    /// For each vertex.
    pub(super) corners: Vec<Option<Corner>>,
    /// For each triangle, a number that it shares with all that can be reached from it.
    pub(super) islands: Vec<u32>,
    twins: Vec<[Option<Edge>; 3]>,
}

impl Surface {
    pub(super) fn new(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Self {
        let (corners, twins) = (vec![None; vertices.len()], vec![[None; 3]; triangles.len()]);
        let mut surface = Self { vertices, triangles, corners, islands: Vec::new(), twins };
        let walls = surface.join_edges();
        surface.find_corners(&walls);
        surface.number_islands();
        surface
    }

    /// The same edge as its other triangle has it, or `None` for a wall.
    pub(super) fn twin(&self, edge: Edge) -> Option<Edge> {
        self.twins[edge.triangle as usize][usize::from(edge.index)]
    }

    pub(super) fn ends(&self, edge: Edge) -> [u32; 2] {
        [edge, edge.next()].map(|it| self.triangles[it.triangle as usize][usize::from(it.index)])
    }

    pub(super) fn at(&self, vertex: u32) -> DVec2 {
        self.vertices[vertex as usize].xz()
    }

    pub(super) fn segment(&self, edge: Edge) -> [DVec2; 2] {
        self.ends(edge).map(|vertex| self.at(vertex))
    }

    pub(super) fn outline(&self, triangle: u32) -> [DVec2; 3] {
        self.triangles[triangle as usize].map(|vertex| self.at(vertex))
    }

    /// A spot with its height.
    pub(super) fn lift(&self, spot: Spot) -> DVec3 {
        let heights = self.triangles[spot.triangle as usize].map(|it| self.vertices[it as usize].y);
        DVec3::new(spot.at.x, interpolate(self.outline(spot.triangle), heights, spot.at), spot.at.y)
    }

    /// Moves a spot by a hair, off its triangle's edges and off every line through two vertices,
    /// so that no ray from it needs a tie broken.
    pub(super) fn inside(&self, spot: Spot) -> Spot {
        let [a, b, c] = self.outline(spot.triangle);
        let middle =
            a + (b - a) * std::f64::consts::FRAC_1_PI + (c - a) * std::f64::consts::LOG10_2;
        Spot { at: spot.at.lerp(middle, 1e-7), ..spot }
    }

    /// Returns the edges that have no twin, by their ends.
    fn join_edges(&mut self) -> BTreeMap<[u32; 2], Edge> {
        let mut single = BTreeMap::<_, Edge>::new();
        for edge in (0..self.triangles.len() as u32).flat_map(Edge::all_of) {
            let [from, to] = self.ends(edge);
            if let Some(twin) = single.remove(&[to, from]) {
                self.twins[edge.triangle as usize][usize::from(edge.index)] = Some(twin);
                self.twins[twin.triangle as usize][usize::from(twin.index)] = Some(edge);
            } else {
                single.insert([from, to], edge);
            }
        }
        single
    }

    fn find_corners(&mut self, walls: &BTreeMap<[u32; 2], Edge>) {
        for &[before, vertex] in walls.keys() {
            let Some((&[_, after], &leaving)) = walls.range([vertex, 0]..[vertex + 1, 0]).next()
            else {
                continue;
            };
            let wall_ends = [self.at(before), self.at(after)];
            if side(wall_ends[0], self.at(vertex), wall_ends[1]) < 0.0 {
                self.corners[vertex as usize] = Some(Corner { leaving, wall_ends });
            }
        }
    }

    fn number_islands(&mut self) {
        let mut islands = vec![None; self.triangles.len()];
        let mut open = Vec::new();
        for first in 0..self.triangles.len() as u32 {
            open.push(first);
            while let Some(triangle) = open.pop() {
                if islands[triangle as usize].is_none() {
                    islands[triangle as usize] = Some(first);
                    open.extend(
                        self.twins[triangle as usize].iter().flatten().map(|it| it.triangle),
                    );
                }
            }
        }
        self.islands = islands.into_iter().flatten().collect();
    }
}
