//! Which joints a model's vertices follow, and how.

use glam::{Affine3A, Mat4, Vec4};

/// One entry of a [`Palette`](crate::Palette): a joint, as a mesh sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SkinSlot {
    /// The joint's index in the skeleton.
    pub joint: usize,
    /// From the mesh's space to the joint's, in the bind pose.
    pub inverse_bind: Affine3A,
    /// Whether it carries an unskinned mesh, such as a prop. Such a slot may be mirrored or
    /// stretched without costing the model its dual quaternions; no influence may name it.
    pub rigid: bool,
}

/// All slots of a model: those of each of its skins, and one for each rigid mesh.
#[derive(Clone, Debug)]
pub struct Skin {
    slots: Vec<SkinSlot>,
    inverse_bind_rows: Vec<[Vec4; 3]>,
}

impl Skin {
    /// Keeps the slots in their order.
    pub fn new(slots: Vec<SkinSlot>) -> Self {
        let rows = |slot: &SkinSlot| [0, 1, 2].map(|row| Mat4::from(slot.inverse_bind).row(row));
        Self { inverse_bind_rows: slots.iter().map(rows).collect(), slots }
    }

    /// The slots that it was made of.
    #[inline]
    pub fn slots(&self) -> &[SkinSlot] {
        &self.slots
    }

    #[inline]
    pub(super) fn inverse_bind_rows(&self) -> &[[Vec4; 3]] {
        &self.inverse_bind_rows
    }
}

/// How the joints that move a vertex are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SkinningMethod {
    /// Averages matrices, as glTF specifies. A twisted joint loses volume.
    #[default]
    Linear,
    /// Averages rigid motions, which keeps volume. A bent joint bulges a little.
    DualQuaternion,
    /// Mixes the two at each vertex, by its
    /// [`dual_quaternion_share`](crate::BindMesh::dual_quaternion_share).
    Blended,
}
