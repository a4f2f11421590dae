//! Keeps each coarse triangle on one island of its texture and vertex colours.
//!
//! A triangle with corners on different islands would show all that lies between them in the atlas.

use super::first_at_same_position;
use super::looks::Looks;
use crate::Mesh;
use glam::Vec2;
use std::collections::HashMap;

/// The most vertices of one position that a moving corner chooses from.
const MOST_WEDGES: usize = 32;
/// How far apart two colours may be and still pass for each other.
const LIKE_COLORS: f32 = 0.25;

/// A corner of a coarse triangle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Corner {
    pub(crate) vertex: u32,
    /// Gives the texture coordinates and colour: `vertex`, unless the corner has left its island.
    pub(crate) paint: u32,
}

impl Corner {
    pub(crate) fn whole(vertex: u32) -> Self {
        Self { vertex, paint: vertex }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.paint == self.vertex
    }
}

pub(super) struct Corners<'a> {
    looks: &'a Looks<'a>,
    /// For each vertex, its point: the first vertex at its position.
    points: Vec<u32>,
    /// For each vertex, the next one at its point.
    next_wedges: Vec<Option<u32>>,
    islands: Vec<u32>,
}

impl<'a> Corners<'a> {
    pub(super) fn new(mesh: &Mesh, looks: &'a Looks<'a>) -> Self {
        let points = first_at_same_position(mesh.positions());
        let mut next_wedges = vec![None; points.len()];
        for (vertex, &point) in (0..).zip(&points).filter(|&(vertex, &point)| vertex != point) {
            next_wedges[vertex as usize] = next_wedges[point as usize].replace(vertex);
        }
        let mut corners = Self { looks, points, next_wedges, islands: Vec::new() };
        corners.islands = corners.find_islands(mesh);
        corners
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.points.len()
    }

    pub(super) fn point(&self, corner: Corner) -> u32 {
        self.points[corner.vertex as usize]
    }

    pub(super) fn island(&self, corner: Corner) -> u32 {
        self.islands[corner.paint as usize]
    }

    /// The corner at another point that is most like this one.
    pub(super) fn moved(&self, corner: Corner, point: u32) -> Corner {
        let (island, wanted) = (self.island(corner), self.looks.of_vertex(corner.vertex));
        let mut best = (true, f32::INFINITY, point);
        for wedge in self.wedges(point) {
            let look = self.looks.of_vertex(wedge);
            let unlike = look.normal.distance_squared(wanted.normal)
                + look.skin.distance_squared(wanted.skin);
            let option = (self.islands[wedge as usize] != island, unlike, wedge);
            if option < best {
                best = option;
            }
        }
        let (leaves_island, _, vertex) = best;
        Corner { vertex, paint: if leaves_island { corner.paint } else { vertex } }
    }

    /// The same triangle on an island of a like colour that all of its points belong to, if any.
    pub(super) fn on_shared_island(&self, triangle: [Corner; 3]) -> Option<[Corner; 3]> {
        let color = |corner: &Corner| self.looks.color(self.looks.of_vertex(corner.paint));
        let alike = |(a, b): (&Corner, &Corner)| color(a).distance(color(b)) < LIKE_COLORS;
        self.wedges(self.point(triangle[0])).find_map(|paint| {
            let moved =
                triangle.map(|corner| self.moved(Corner { paint, ..corner }, self.point(corner)));
            let whole = moved.iter().all(Corner::is_whole);
            (whole && moved.iter().zip(&triangle).all(alike)).then_some(moved)
        })
    }

    fn wedges(&self, point: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(point), |&wedge| self.next_wedges[wedge as usize])
            .take(MOST_WEDGES)
    }

    /// Numbers the pieces of surface over which texture coordinates and colours are continuous.
    fn find_islands(&self, mesh: &Mesh) -> Vec<u32> {
        let vertices = 0..self.points.len() as u32;
        if mesh.uvs().is_empty() && mesh.second_uvs().is_empty() && mesh.colors().is_empty() {
            return vec![0; vertices.len()];
        }
        let paint = |vertex: u32| {
            let uv = |uvs: &[Vec2]| uvs.get(vertex as usize).copied();
            (uv(mesh.uvs()), uv(mesh.second_uvs()), mesh.colors().get(vertex as usize))
        };
        let first_alike = |vertex: u32| {
            let mut wedges = self.wedges(self.points[vertex as usize]);
            wedges.find(|&wedge| paint(wedge) == paint(vertex)).unwrap_or(vertex)
        };
        let mut parents: Vec<u32> = vertices.clone().map(first_alike).collect();
        for triangle in mesh.triangles().as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|vertex| root(&mut parents, vertex));
            (parents[b as usize], parents[c as usize]) = (a, a);
        }
        vertices.map(|vertex| root(&mut parents, vertex)).collect()
    }
}

fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
    while parents[vertex as usize] != vertex {
        parents[vertex as usize] = parents[parents[vertex as usize] as usize];
        vertex = parents[vertex as usize];
    }
    vertex
}

/// Numbers the corners that have left their islands, after the mesh's own vertices.
pub(super) struct Patches<'a> {
    corners: &'a Corners<'a>,
    patches: Vec<Corner>,
    by_vertex_and_island: HashMap<(u32, u32), u32>,
}

impl<'a> Patches<'a> {
    pub(super) fn new(corners: &'a Corners<'a>) -> Self {
        Self { corners, patches: Vec::new(), by_vertex_and_island: HashMap::new() }
    }

    pub(super) fn index(&mut self, corner: Corner) -> u32 {
        if corner.is_whole() {
            return corner.vertex;
        }
        let key = (corner.vertex, self.corners.island(corner));
        *self.by_vertex_and_island.entry(key).or_insert_with(|| {
            self.patches.push(corner);
            (self.corners.vertex_count() + self.patches.len() - 1) as u32
        })
    }

    pub(super) fn into_corners(self) -> Vec<Corner> {
        self.patches
    }
}
