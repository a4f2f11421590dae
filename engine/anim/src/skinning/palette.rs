//! The transforms that skinning reads, one for each slot.

use super::dual_quaternion::{self, Convert};
use super::{Skin, SkinningMethod};
use crate::ModelPose;
use crate::simd::{self, Kernel, Lanes, WIDTH};
use glam::{Affine3A, Mat4, Vec4};

/// The three vectors of each of [`WIDTH`] consecutive slots.
pub(super) type SlotBlock = [[Vec4; 3]; WIDTH];

const IDENTITY_ROWS: [Vec4; 3] = [Vec4::X, Vec4::Y, Vec4::Z];

/// For each slot of a [`Skin`], the transform from the bind pose to the current one.
///
/// All meshes of a character share one palette.
#[derive(Debug)]
pub struct Palette {
    slot_count: usize,
    method: SkinningMethod,
    /// Padded with the identity.
    matrices: Vec<SlotBlock>,
    /// Empty until a method needs it.
    dual_quaternions: Vec<SlotBlock>,
    /// Present while `dual_quaternions` is in use: see [`Convert`].
    distortion: Option<f32>,
}

impl Clone for Palette {
    fn clone(&self) -> Self {
        let (matrices, dual_quaternions) = (self.matrices.clone(), self.dual_quaternions.clone());
        Self { matrices, dual_quaternions, ..*self }
    }

    /// Reuses this palette's buffers.
    fn clone_from(&mut self, source: &Self) {
        self.matrices.clone_from(&source.matrices);
        self.dual_quaternions.clone_from(&source.dual_quaternions);
        self.slot_count = source.slot_count;
        self.method = source.method;
        self.distortion = source.distortion;
    }
}

/// Equal palettes skin alike: the dual quaternions follow from the matrices.
impl PartialEq for Palette {
    fn eq(&self, other: &Self) -> bool {
        (self.method, self.distortion) == (other.method, other.distortion)
            && self.matrices() == other.matrices()
    }
}

impl Palette {
    /// Starts with every slot at the identity, which leaves meshes in their bind pose.
    pub fn new(skin: &Skin) -> Self {
        let slot_count = skin.slots().len();
        Self {
            slot_count,
            method: SkinningMethod::Linear,
            matrices: vec![[IDENTITY_ROWS; WIDTH]; slot_count.div_ceil(WIDTH)],
            dual_quaternions: Vec::new(),
            distortion: None,
        }
    }

    /// Follows `pose`. It allocates once, the first time that `method` is not linear.
    ///
    /// # Panics
    /// If the palette was made for another number of slots, or a slot's joint is not in `pose`.
    pub fn update(&mut self, skin: &Skin, pose: &ModelPose, method: SkinningMethod) {
        assert_eq!(skin.slots().len(), self.slot_count, "the palette is of another skin");
        let matrices = self.matrices.as_flattened_mut();
        simd::dispatch(Multiply { skin, joints: pose.joints(), matrices });
        self.method = method;
        self.distortion = match method {
            SkinningMethod::Linear => None,
            SkinningMethod::DualQuaternion | SkinningMethod::Blended => self.convert(skin),
        };
    }

    fn convert(&mut self, skin: &Skin) -> Option<f32> {
        self.dual_quaternions.resize(self.matrices.len(), [[Vec4::ZERO; 3]; WIDTH]);
        let distortion = simd::dispatch(Convert {
            slots: skin.slots(),
            matrices: &self.matrices,
            dual_quaternions: &mut self.dual_quaternions,
        });
        (distortion <= dual_quaternion::MAX_DISTORTION).then_some(distortion)
    }

    /// The method last asked for, even if the pose made it fall back to matrices.
    #[inline]
    pub fn method(&self) -> SkinningMethod {
        self.method
    }

    /// The rows of each slot's 3x4 matrix.
    #[inline]
    pub fn matrices(&self) -> &[[Vec4; 3]] {
        &self.matrices.as_flattened()[..self.slot_count]
    }

    /// One slot's matrix.
    ///
    /// # Panics
    /// If there is no such slot.
    #[inline]
    pub fn matrix(&self, slot: usize) -> Affine3A {
        affine_from_rows(self.matrices()[slot])
    }

    /// Each slot's real part, dual part and `(scale, 0, 0, 0)`: a uniform scale about the bind
    /// pose's origin, then a rigid motion.
    ///
    /// `None` if the method is linear, or if a slot that is not rigid is mirrored, collapsed, or
    /// sheared or unevenly scaled by more than about 0.1%. Skinning then uses the matrices.
    #[inline]
    pub fn dual_quaternions(&self) -> Option<&[[Vec4; 3]]> {
        self.distortion.map(|_| &self.dual_quaternions.as_flattened()[..self.slot_count])
    }

    #[inline]
    pub(super) fn matrix_blocks(&self) -> &[SlotBlock] {
        &self.matrices
    }

    /// The dual quaternions, and how far their matrices are from rigid motions with uniform scale.
    #[inline]
    pub(super) fn dual_quaternion_blocks(&self) -> Option<(&[SlotBlock], f32)> {
        self.distortion.map(|distortion| (&*self.dual_quaternions, distortion))
    }
}

#[inline]
pub(super) fn affine_from_rows([x, y, z]: [Vec4; 3]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
}

/// Joint times inverse bind matrix. Each row of the product is a sum of the latter's rows, so
/// nothing is transposed; being a kernel gives it broadcasting loads.
struct Multiply<'a> {
    skin: &'a Skin,
    joints: &'a [Affine3A],
    matrices: &'a mut [[Vec4; 3]],
}

impl Kernel for Multiply<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let slots = self.skin.slots().iter().zip(self.skin.inverse_bind_rows());
        for (matrix, (slot, bind)) in self.matrices.iter_mut().zip(slots) {
            let (joint, bind) = (&self.joints[slot.joint], *bind);
            *matrix = [
                product_row(joint, bind, 0),
                product_row(joint, bind, 1),
                product_row(joint, bind, 2),
            ];
        }
    }
}

#[inline(always)]
fn product_row(joint: &Affine3A, [x, y, z]: [Vec4; 3], row: usize) -> Vec4 {
    let axes = &joint.matrix3;
    (x * axes.x_axis[row] + y * axes.y_axis[row])
        + (z * axes.z_axis[row] + Vec4::W * joint.translation[row])
}
