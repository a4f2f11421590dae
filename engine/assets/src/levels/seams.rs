//! Keeps each coarse triangle on one island of the texture.
//!
//! A collapse across a seam can leave a triangle with corners on different islands, and it would
//! show everything that lies between them in the atlas.

use super::tree::TriangleTree;
use super::{Guide, first_at_same_position};
use crate::{Mesh, TextureMap, Wrap};
use glam::{Vec2, Vec3, Vec3A};
use std::collections::HashMap;

/// A vertex that only coarse levels use: a copy of one vertex with another's texture coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    pub(crate) vertex: u32,
    pub(crate) uvs_from: u32,
}

pub(super) struct Seams<'a> {
    mesh: &'a Mesh,
    finest: &'a TriangleTree,
    /// For each vertex, the first one at its position.
    points: Vec<u32>,
    /// The vertices at each point.
    wedges: Vec<Vec<u32>>,
    islands: Vec<u32>,
    patches: Vec<Patch>,
    patch_by_point_and_island: HashMap<(u32, u32), u32>,
}

impl<'a> Seams<'a> {
    pub(super) fn new(mesh: &'a Mesh, _guide: &Guide, finest: &'a TriangleTree) -> Self {
        let points = first_at_same_position(mesh.positions());
        let mut wedges = vec![Vec::new(); points.len()];
        for (vertex, &point) in (0..).zip(&points) {
            wedges[point as usize].push(vertex);
        }
        let islands = islands(mesh, &points);
        let (patches, patch_by_point_and_island) = Default::default();
        Self { mesh, finest, points, wedges, islands, patches, patch_by_point_and_island }
    }

    pub(super) fn into_patches(self) -> Vec<Patch> {
        self.patches
    }

    pub(super) fn mend(&mut self, indices: &mut [u32]) {
        if self.mesh.uvs().is_empty() {
            return;
        }
        let mut under = self.finest.any_triangle();
        for triangle in indices.as_chunks_mut::<3>().0 {
            let [a, b, c] = triangle.map(|vertex| self.islands[vertex as usize]);
            if a == b && b == c {
                continue;
            }
            let centre = triangle.iter().map(|&v| self.position(v)).sum::<Vec3A>() / 3.0;
            self.finest.nearest(centre, 0.0, &mut under);
            let source = self.mesh.triangles().as_chunks::<3>().0[under.number as usize];
            *triangle = triangle.map(|vertex| self.on_island_of(source, vertex));
        }
    }

    fn position(&self, vertex: u32) -> Vec3A {
        self.mesh.positions()[vertex as usize].into()
    }

    fn on_island_of(&mut self, source: [u32; 3], vertex: u32) -> u32 {
        let island = self.islands[source[0] as usize];
        let point = self.points[vertex as usize];
        let mut wedges = std::iter::once(&vertex).chain(&self.wedges[point as usize]);
        if let Some(&wedge) = wedges.find(|&&wedge| self.islands[wedge as usize] == island) {
            return wedge;
        }
        let distance = |other: &u32| self.position(*other).distance_squared(self.position(vertex));
        let uvs_from = source.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        *self.patch_by_point_and_island.entry((point, island)).or_insert_with(|| {
            self.patches.push(Patch { vertex, uvs_from: uvs_from.unwrap_or(vertex) });
            (self.points.len() + self.patches.len() - 1) as u32
        })
    }
}

/// Numbers the pieces of surface over which texture coordinates are continuous.
fn islands(mesh: &Mesh, points: &[u32]) -> Vec<u32> {
    fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }
    let mut first_alike = HashMap::new();
    let alike = |(vertex, &point): (u32, &u32)| {
        let bits =
            |uvs: &[Vec2]| uvs.get(vertex as usize).map(|uv| uv.to_array().map(f32::to_bits));
        *first_alike.entry((point, bits(mesh.uvs()), bits(mesh.second_uvs()))).or_insert(vertex)
    };
    let mut parents: Vec<u32> = (0..).zip(points).map(alike).collect();
    for triangle in mesh.triangles().as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|vertex| root(&mut parents, vertex));
        (parents[b as usize], parents[c as usize]) = (a, a);
    }
    (0..points.len() as u32).map(|vertex| root(&mut parents, vertex)).collect()
}

/// The stored colour nearest to texture coordinates, from 0 to 1.
pub(super) fn texel(map: &TextureMap, uv: Vec2) -> Vec3 {
    let uv = map.transform.transform_point2(uv);
    let place = |coordinate: f32, wrap: Wrap, size: u32| {
        let wrapped = match wrap {
            Wrap::Repeat => coordinate.rem_euclid(1.0),
            Wrap::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
            Wrap::Clamp => coordinate,
        };
        ((wrapped * size as f32) as u32).min(size - 1) as usize
    };
    let x = place(uv.x, map.sampling.wrap[0], map.image.width());
    let y = place(uv.y, map.sampling.wrap[1], map.image.height());
    let rgba = &map.image.pixels()[(y * map.image.width() as usize + x) * 4..];
    Vec3::new(rgba[0].into(), rgba[1].into(), rgba[2].into()) / 255.0
}
