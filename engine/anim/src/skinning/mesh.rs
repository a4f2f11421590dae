//! A mesh as skinning sees it.

use super::{Influence, Influences};
use glam::Vec3;

/// How far a morph target moves one vertex at weight 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MorphDelta {
    /// The vertex's index.
    pub vertex: u32,
    /// Added to the position.
    pub position: Vec3,
    /// Added to the normal.
    pub normal: Vec3,
    /// Added to the tangent.
    pub tangent: Vec3,
}

/// A blend shape.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// The name in its file.
    pub name: String,
    /// One entry for each vertex that it moves.
    pub deltas: Vec<MorphDelta>,
}

/// Which slots of a palette a mesh follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    /// Every vertex follows one slot's matrix.
    Rigid {
        /// The slot's index.
        slot: usize,
    },
    /// Each vertex follows its influences. One with none keeps its place in model space.
    Skinned {
        /// Added to each [`Influence::slot`](crate::Influence::slot).
        first_slot: usize,
    },
}

/// A mesh in its bind pose. Each per-vertex list is as long as `positions`, or empty.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct BindMesh<'a> {
    /// In the mesh's own space.
    pub positions: &'a [Vec3],
    /// Unit vectors.
    pub normals: &'a [Vec3],
    /// Read only with [`Binding::Skinned`].
    pub influences: Option<&'a Influences>,
    /// From 0 (linear) to 1 (dual quaternion), for
    /// [`SkinningMethod::Blended`](crate::SkinningMethod::Blended). Empty means 0.
    pub dual_quaternion_share: &'a [f32],
    /// Applied before skinning.
    pub morph_targets: &'a [MorphTarget],
}

impl<'a> BindMesh<'a> {
    /// A mesh with no normals and no morph targets, which blends linearly.
    pub fn new(positions: &'a [Vec3], influences: Option<&'a Influences>) -> Self {
        Self { positions, influences, ..Self::default() }
    }

    pub(super) fn influences_of(&self, vertex: usize) -> &'a [Influence] {
        self.influences.map_or(&[], |influences| influences.vertex(vertex))
    }

    /// The slot that a vertex's influences count from, and those, whether it is rigid or skinned.
    pub(crate) fn slots_of(&self, vertex: usize, binding: Binding) -> (usize, &'a [Influence]) {
        const WHOLE: &[Influence] = &[Influence { slot: 0, weight: Influence::FULL_WEIGHT }];
        match binding {
            Binding::Rigid { slot } => (slot, WHOLE),
            Binding::Skinned { first_slot } => (first_slot, self.influences_of(vertex)),
        }
    }
}
