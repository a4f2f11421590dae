//! Each vertex's list of slots and weights.

use bytemuck::{Pod, Zeroable};
use smallvec::SmallVec;
use std::cmp::Reverse;

/// One slot's pull on a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Influence {
    /// Relative to the `first_slot` of the mesh's [`Binding`](crate::Binding).
    pub slot: u16,
    /// Out of [`Influence::FULL_WEIGHT`].
    pub weight: u16,
}

impl Influence {
    /// The exact sum of a vertex's weights.
    pub const FULL_WEIGHT: u16 = u16::MAX;

    /// The weight, from 0 to 1.
    #[inline]
    pub fn fraction(self) -> f32 {
        f32::from(self.weight) / f32::from(Self::FULL_WEIGHT)
    }
}

/// A list of influences of any length for each vertex.
///
/// A list has its heaviest influence first, no zero weight and no slot twice. Its weights sum to
/// exactly [`Influence::FULL_WEIGHT`], unless it is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Influences {
    lists: Vec<Influence>,
    /// Where each vertex's list ends.
    ends: Vec<usize>,
    max_per_vertex: usize,
}

type Weights = SmallVec<[(u16, f64); 16]>;

impl Influences {
    /// Starts with no vertices.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a vertex from slots and weights of any sum. Weights that are not positive and finite
    /// are dropped, and those of one slot are added up.
    ///
    /// Returns false if no weight was left; the vertex is then added with an empty list.
    pub fn push_vertex(&mut self, weights: impl IntoIterator<Item = (u16, f32)>) -> bool {
        let start = self.lists.len();
        self.lists.extend(quantized(merged(weights)));
        self.lists[start..].sort_unstable_by_key(|entry| (Reverse(entry.weight), entry.slot));
        self.end_vertex(start);
        self.lists.len() > start
    }

    /// Adds all the vertices of `other`, which is far quicker than pushing each again.
    pub fn append(&mut self, other: &Self) {
        let start = self.lists.len();
        self.lists.extend_from_slice(&other.lists);
        self.ends.extend(other.ends.iter().map(|end| start + end));
        self.max_per_vertex = self.max_per_vertex.max(other.max_per_vertex);
    }

    fn end_vertex(&mut self, start: usize) {
        self.ends.push(self.lists.len());
        self.max_per_vertex = self.max_per_vertex.max(self.lists.len() - start);
    }

    /// A vertex's influences.
    ///
    /// # Panics
    /// If there is no such vertex.
    #[inline]
    pub fn vertex(&self, vertex: usize) -> &[Influence] {
        let start = vertex.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.lists[start..self.ends[vertex]]
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.ends.len()
    }

    /// The length of the longest list.
    pub fn max_per_vertex(&self) -> usize {
        self.max_per_vertex
    }

    /// A copy whose vertex `i` is this one's vertex `order[i]`.
    ///
    /// # Panics
    /// If `order` names a missing vertex.
    #[must_use]
    pub fn remapped(&self, order: &[u32]) -> Self {
        let mut remapped = Self::new();
        for &vertex in order {
            let start = remapped.lists.len();
            remapped.lists.extend_from_slice(self.vertex(vertex as usize));
            remapped.end_vertex(start);
        }
        remapped
    }
}

/// The usable weights, one for each slot.
fn merged(weights: impl IntoIterator<Item = (u16, f32)>) -> Weights {
    let usable = weights.into_iter().filter(|(_, weight)| *weight > 0.0 && weight.is_finite());
    let mut weights: Weights = usable.map(|(slot, weight)| (slot, f64::from(weight))).collect();
    weights.sort_by_key(|(slot, _)| *slot);
    weights.dedup_by(|repeat, kept| {
        let is_repeat = repeat.0 == kept.0;
        if is_repeat {
            kept.1 += repeat.1;
        }
        is_repeat
    });
    weights
}

/// Rounds every weight down, then gives the units left over to those that lost the most.
fn quantized(mut weights: Weights) -> impl Iterator<Item = Influence> {
    let sum: f64 = weights.iter().map(|(_, weight)| weight).sum();
    let mut left_over = usize::from(Influence::FULL_WEIGHT);
    for (_, weight) in &mut weights {
        *weight = *weight / sum * f64::from(Influence::FULL_WEIGHT);
        left_over -= *weight as usize;
    }
    let lost = |weight: f64| weight - f64::from(weight as u16);
    weights.sort_by(|a, b| lost(b.1).total_cmp(&lost(a.1)));
    let rounded = weights.into_iter().enumerate().map(move |(rank, (slot, weight))| Influence {
        slot,
        weight: weight as u16 + u16::from(rank < left_over),
    });
    rounded.filter(|influence| influence.weight > 0)
}
