//! Cuts a model into the few pieces that each move by about one affine map.
//!
//! It starts with a piece for each bone of each part, and then joins pieces to their parents,
//! always where that adds least error.

use super::{
    fit::Moments,
    poses::{Posed, Subject, heaviest},
    surface::{Surface, area_vector},
};
use bunraku::math::{Affine3A, Mat3, Vec3};
use std::collections::BTreeMap;

/// Pieces are joined until this few are left, or each part is one.
const MOST_PIECES: usize = 28;
/// A join is always made if it adds less error than this: the root of the mean square over the
/// whole surface, as a share of the model's size.
const FREE_ERROR: f32 = 0.0007;

pub(super) struct Piece {
    pub(super) part: usize,
    pub(super) triangles: Vec<[u32; 3]>,
    /// The slot that it mostly follows.
    slot: usize,
    /// Each vertex, its share of the area, and its place at rest.
    vertices: Vec<(usize, f32, Vec3)>,
}

/// A piece while it may still be joined.
struct Candidate {
    piece: Piece,
    /// One for each of the subject's examples.
    moments: Vec<Moments>,
    parent: Option<usize>,
    /// Of joining the parent, where it is known.
    cost: Option<f64>,
}

impl Piece {
    /// From the rest pose to `posed`, in which its part has these `positions`.
    pub(super) fn motion(&self, rest: &Posed, posed: &Posed, positions: &[Vec3]) -> Affine3A {
        let [from, to] = [rest, posed].map(|it| Mat3::from(it.palette.matrix(self.slot).matrix3));
        let guess = if from.determinant().is_normal() { to * from.inverse() } else { Mat3::ZERO };
        self.moments(positions).map(guess)
    }

    fn moments(&self, positions: &[Vec3]) -> Moments {
        Moments::of(
            self.vertices.iter().map(|&(vertex, area, rest)| (area, rest, positions[vertex])),
        )
    }
}

pub(super) fn cut(subject: &Subject<'_>, surfaces: &[Surface<'_>]) -> Vec<Piece> {
    let mut all = Vec::new();
    surfaces.iter().for_each(|surface| add_bones(subject, surface, &mut all));
    let vertices = all.iter().flatten().flat_map(|it| &it.piece.vertices);
    let area: f32 = vertices.map(|(_, area, _)| area).sum();
    let free = f64::from(area) * f64::from(FREE_ERROR * subject.size).powi(2);
    let mut count = all.len();
    while let Some((child, _)) = cheapest(&mut all).filter(|it| it.1 < free || count > MOST_PIECES)
    {
        join(&mut all, child);
        count -= 1;
    }
    all.into_iter().flatten().map(|candidate| candidate.piece).collect()
}

fn add_bones(subject: &Subject<'_>, surface: &Surface<'_>, all: &mut Vec<Option<Candidate>>) {
    let (part, rest) = (surface.part, surface.positions(&subject.rest));
    let area = |triangle: &[u32; 3]| area_vector(triangle.map(|it| rest[it as usize])).length();
    let mut by_slot = BTreeMap::<usize, Vec<[u32; 3]>>::new();
    for triangle in surface.triangles.iter().filter(|it| area(it).is_normal()) {
        let weights = triangle.iter().flat_map(|vertex| subject.slots(part, *vertex as usize));
        by_slot.entry(heaviest(weights)).or_default().push(*triangle);
    }
    let joint = |slot: usize| subject.model.skin().slots()[slot].joint;
    let by_joint: BTreeMap<_, _> = by_slot.keys().map(|it| joint(*it)).zip(all.len()..).collect();
    // It comes first in the skeleton, and adopts the pieces that have none above them.
    let root = by_joint.values().next().copied();
    let examples: Vec<_> = subject.examples.iter().map(|it| surface.positions(it)).collect();
    for (slot, triangles) in by_slot {
        let mut areas = BTreeMap::<usize, f32>::new();
        for triangle in &triangles {
            let share = area(triangle) / 3.0;
            triangle.iter().for_each(|it| *areas.entry(*it as usize).or_default() += share);
        }
        let vertices = areas.into_iter().map(|(it, area)| (it, area, rest[it])).collect();
        let piece = Piece { part, triangles, slot, vertices };
        let above = subject.ancestors(slot).find_map(|joint| by_joint.get(&joint).copied());
        all.push(Some(Candidate {
            moments: examples.iter().map(|positions| piece.moments(positions)).collect(),
            parent: above.or(root).filter(|parent| *parent != all.len()),
            cost: None,
            piece,
        }));
    }
}

/// The piece whose joining its parent adds least to the squared error, and how much.
fn cheapest(all: &mut [Option<Candidate>]) -> Option<(usize, f64)> {
    let indices = 0..all.len();
    let cost = |index: usize| {
        let child = all[index].as_ref()?;
        let parent = all[child.parent?].as_ref()?;
        let cost = child.cost.unwrap_or_else(|| {
            let pairs = child.moments.iter().zip(&parent.moments);
            let added = pairs.map(|(a, b)| (*a + *b).residual() - a.residual() - b.residual());
            added.sum::<f64>() / child.moments.len() as f64
        });
        all[index].as_mut()?.cost = Some(cost);
        Some((index, cost))
    };
    indices.filter_map(cost).min_by(|a, b| a.1.total_cmp(&b.1))
}

fn join(all: &mut [Option<Candidate>], index: usize) {
    let Some(Candidate { piece, moments, parent: Some(parent), .. }) = all[index].take() else {
        return;
    };
    if let Some(joined) = &mut all[parent] {
        joined.piece.triangles.extend(piece.triangles);
        joined.piece.vertices.extend(piece.vertices);
        joined.moments.iter_mut().zip(moments).for_each(|(sum, more)| *sum = *sum + more);
        joined.cost = None;
    }
    for other in all.iter_mut().flatten() {
        if other.parent == Some(index) || other.parent == Some(parent) {
            (other.parent, other.cost) = (Some(parent), None);
        }
    }
}
