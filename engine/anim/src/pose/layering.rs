//! Masked blending, and differences between poses that can be added to a third.

use super::{JointMask, Pose, lerp_vectors, share};
use crate::simd::{self, Kernel, Lanes, Quaternion, Real, Row, SlerpWeight, Vector};

impl Pose {
    /// Moves each joint towards `other` by `weight` times its weight in `mask`. Joints outside the
    /// mask keep their exact values.
    ///
    /// # Panics
    /// If the poses and the mask are not of one skeleton.
    pub fn blend_masked(&mut self, other: &Pose, mask: &JointMask, weight: f32) {
        simd::dispatch(BlendMasked(Layering::new(self, other, mask, weight)));
    }

    /// Turns this pose into its difference from `reference`, for [`Pose::add_masked`].
    ///
    /// # Panics
    /// If the poses are not of one skeleton.
    pub fn subtract(&mut self, reference: &Pose) {
        self.assert_matches(reference);
        simd::dispatch(Subtract { pose: self, reference });
    }

    /// Adds a `difference` made by [`Pose::subtract`], scaled by `weight` and `mask`. Rotations are
    /// added about each joint's own axes.
    ///
    /// # Panics
    /// If the poses and the mask are not of one skeleton.
    pub fn add_masked(&mut self, difference: &Pose, mask: &JointMask, weight: f32) {
        simd::dispatch(AddMasked(Layering::new(self, difference, mask, weight)));
    }
}

struct Layering<'a> {
    pose: &'a mut Pose,
    layer: &'a Pose,
    mask: &'a JointMask,
    weight: f32,
}

impl<'a> Layering<'a> {
    fn new(pose: &'a mut Pose, layer: &'a Pose, mask: &'a JointMask, weight: f32) -> Self {
        pose.assert_matches(layer);
        assert_eq!(pose.joint_count, mask.joint_count, "the mask is of another skeleton");
        Self { pose, layer, mask, weight: share(weight) }
    }
}

struct BlendMasked<'a>(Layering<'a>);

impl Kernel for BlendMasked<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Layering { pose, layer, mask, weight } = self.0;
        let ((blocks, morphs), (layer_blocks, layer_morphs)) = (pose.split_mut(), layer.split());
        for ((block, layer), row) in blocks.iter_mut().zip(layer_blocks).zip(&mask.rows) {
            let (zero, t) = (L::splat(0.0), L::load(row) * L::splat(weight));
            if zero.less_bits(t) == 0 {
                continue;
            }
            let under = block.rotations::<L>();
            let blended = under.slerp(layer.rotations(), SlerpWeight::new(t));
            block.set_rotations(Quaternion::if_less(zero, t, blended, under));
            lerp_vectors(&mut block.translation, &layer.translation, t);
            lerp_vectors(&mut block.scale, &layer.scale, t);
        }
        let t = L::splat(weight * mask.morphs);
        for (row, layer) in morphs.iter_mut().zip(layer_morphs) {
            *row = Real::lerp(L::load(row), L::load(layer), t).to_row();
        }
    }
}

struct Subtract<'a> {
    pose: &'a mut Pose,
    reference: &'a Pose,
}

impl Kernel for Subtract<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let ((blocks, morphs), (references, reference_morphs)) =
            (self.pose.split_mut(), self.reference.split());
        let minus_one = L::splat(-1.0);
        for (block, reference) in blocks.iter_mut().zip(references) {
            block.set_rotations(reference.rotations::<L>().conjugate() * block.rotations());
            add_vectors(&mut block.translation, &reference.translation, minus_one);
            add_vectors(&mut block.scale, &reference.scale, minus_one);
        }
        for (row, reference) in morphs.iter_mut().zip(reference_morphs) {
            *row = (L::load(row) - L::load(reference)).to_row();
        }
    }
}

struct AddMasked<'a>(Layering<'a>);

impl Kernel for AddMasked<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Layering { pose, layer, mask, weight } = self.0;
        let ((blocks, morphs), (layer_blocks, layer_morphs)) = (pose.split_mut(), layer.split());
        for ((block, layer), row) in blocks.iter_mut().zip(layer_blocks).zip(&mask.rows) {
            let (zero, t) = (L::splat(0.0), L::load(row) * L::splat(weight));
            if zero.less_bits(t) == 0 {
                continue;
            }
            let identity = Quaternion([zero, zero, zero, L::splat(1.0)]);
            let turn = identity.slerp(layer.rotations(), SlerpWeight::new(t));
            block.set_rotations(block.rotations::<L>() * turn);
            add_vectors(&mut block.translation, &layer.translation, t);
            add_vectors(&mut block.scale, &layer.scale, t);
        }
        let t = L::splat(weight * mask.morphs);
        for (row, layer) in morphs.iter_mut().zip(layer_morphs) {
            *row = (L::load(row) + L::load(layer) * t).to_row();
        }
    }
}

#[inline(always)]
fn add_vectors<L: Lanes>(rows: &mut [Row; 3], other: &[Row; 3], factor: L) {
    *rows = (Vector::<L>::load(rows) + Vector::load(other) * factor).to_rows();
}
