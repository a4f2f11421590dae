//! What is joined to what.

use bunraku::math::Vec3;
use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

/// For each face, the least index on the island of faces that it is part of.
pub(crate) fn islands(faces: &[[u32; 4]]) -> Vec<u32> {
    fn root(parents: &mut [u32], mut index: u32) -> u32 {
        while parents[index as usize] != index {
            parents[index as usize] = parents[parents[index as usize] as usize];
            index = parents[index as usize];
        }
        index
    }
    let mut parents: Vec<u32> = (0..=faces.iter().flatten().copied().max().unwrap_or(0)).collect();
    for face in faces {
        for &other in &face[1..] {
            let (a, b) = (root(&mut parents, face[0]), root(&mut parents, other));
            parents[a.max(b) as usize] = a.min(b);
        }
    }
    faces.iter().map(|face| root(&mut parents, face[0])).collect()
}

fn sides<const N: usize>(faces: &[[u32; N]]) -> impl Iterator<Item = [u32; 2]> {
    faces.iter().flat_map(|face| (0..N).map(|side| [face[side], face[(side + 1) % N]]))
}

/// The edges that have one face, in that face's direction.
pub(crate) fn border<const N: usize>(faces: &[[u32; N]]) -> Vec<[u32; 2]> {
    let all: HashSet<[u32; 2]> = sides(faces).collect();
    sides(faces).filter(|&[a, b]| !all.contains(&[b, a])).collect()
}

/// Each point's neighbours.
pub(crate) struct Graph(Vec<Vec<u32>>);

impl Graph {
    pub(crate) fn new(faces: &[[u32; 4]], point_count: usize) -> Self {
        let mut neighbours = vec![Vec::new(); point_count];
        for (from, to) in sides(faces).flat_map(|[a, b]| [(a, b), (b, a)]) {
            if !neighbours[from as usize].contains(&to) {
                neighbours[from as usize].push(to);
            }
        }
        Self(neighbours)
    }

    pub(crate) fn neighbours(&self, point: u32) -> &[u32] {
        &self.0[point as usize]
    }

    /// Draws each place toward its neighbours by its `give`, from 0 to 1. Where that is 1, a dent
    /// spreads over about `reach`, as measured between `rest` places, however fine the mesh is.
    pub(crate) fn relaxed(
        &self,
        places: &[Vec3],
        rest: &[Vec3],
        gives: &[f32],
        reach: f32,
    ) -> Vec<Vec3> {
        let free = (0..places.len()).filter(|it| gives[*it] > 0.0 && !self.0[*it].is_empty());
        let free: Vec<_> = free.collect();
        let edge = |it: &usize| gives[*it] * rest[*it].distance(rest[self.0[*it][0] as usize]);
        let edge =
            free.iter().map(edge).sum::<f32>() / free.iter().map(|it| gives[*it]).sum::<f32>();
        let mut places = places.to_vec();
        for _ in 0..((reach / edge) * (reach / edge)).min(200.0) as usize {
            let step = |&point: &usize| {
                let around = self.0[point].iter().map(|it| places[*it as usize]);
                let mean = around.sum::<Vec3>() / self.0[point].len() as f32;
                places[point].lerp(mean, 0.9 * gives[point])
            };
            let moved: Vec<_> = free.iter().map(step).collect();
            free.iter().zip(moved).for_each(|(point, place)| places[*point] = place);
        }
        places
    }

    /// The shortest way along edges from any source to each point, or `limit` if that is less.
    pub(crate) fn distances(
        &self,
        sources: impl IntoIterator<Item = u32>,
        limit: f32,
        length: impl Fn(usize, usize) -> f32,
    ) -> Vec<f32> {
        let mut distances = vec![limit; self.0.len()];
        // The bits of floats that are not negative sort as the floats do.
        let mut open: BinaryHeap<_> = sources.into_iter().map(|it| (Reverse(0), it)).collect();
        while let Some((Reverse(bits), point)) = open.pop() {
            let (distance, from) = (f32::from_bits(bits), point as usize);
            if distance < distances[from] {
                distances[from] = distance;
                let beyond =
                    |&to: &u32| (Reverse((distance + length(from, to as usize)).to_bits()), to);
                open.extend(self.0[from].iter().map(beyond));
            }
        }
        distances
    }
}
