//! Turns a palette's matrices into dual quaternions and uniform scales.

use super::SkinSlot;
use super::palette::SlotBlock;
use crate::simd::{Kernel, Lanes, Matrix, Quaternion, Vector, WIDTH};

/// Distortion is a difference of squares, so this allows 0.1% in length.
pub(super) const MAX_DISTORTION: f32 = 2e-3;

/// Returns the greatest distortion of a slot that is not rigid: the largest entry of
/// `transpose(M) M / scale² - I`, or infinity for a mirror or a collapse.
///
/// A slot over [`MAX_DISTORTION`] gets the identity.
pub(super) struct Convert<'a> {
    pub slots: &'a [SkinSlot],
    pub matrices: &'a [SlotBlock],
    pub dual_quaternions: &'a mut [SlotBlock],
}

impl Kernel for Convert<'_> {
    type Output = f32;

    #[inline(always)]
    fn run<L: Lanes>(self) -> f32 {
        let mut worst = 0.0;
        let inputs = self.matrices.iter().zip(self.slots.chunks(WIDTH));
        for (output, (matrices, slots)) in self.dual_quaternions.iter_mut().zip(inputs) {
            let distortions = convert_block::<L>(matrices, output).to_row();
            for (slot, distortion) in slots.iter().zip(distortions.0) {
                if !slot.rigid && distortion > worst {
                    worst = distortion;
                }
            }
        }
        worst
    }
}

/// Returns each slot's distortion.
#[inline(always)]
fn convert_block<L: Lanes>(matrices: &SlotBlock, output: &mut SlotBlock) -> L {
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    let Matrix { axes: [x, y, z], translation } = Matrix::<L>::gather(matrices.each_ref());
    let scale = ((x.dot(x) + y.dot(y) + z.dot(z)) * L::splat(1.0 / 3.0)).sqrt();
    let shrink = one / scale;
    let axes = [x * shrink, y * shrink, z * shrink];
    let distortion = distortion(axes);

    let limit = L::splat(MAX_DISTORTION.next_up());
    let identity = Quaternion([zero, zero, zero, one]);
    let real = Quaternion::if_less(distortion, limit, rotation(axes), identity);
    let dual =
        Quaternion::if_less(distortion, limit, dual_part(real, translation), Quaternion([zero; 4]));
    let scale = distortion.if_less(limit, scale, one);

    let (real, dual) = (L::untranspose(real.0), L::untranspose(dual.0));
    let scale = L::untranspose([scale, zero, zero, zero]);
    for lane in 0..WIDTH {
        output[lane] = [real[lane], dual[lane], scale[lane]];
    }
    distortion
}

/// How far axes are from a rotation's. Never NaN.
#[inline(always)]
fn distortion<L: Lanes>([x, y, z]: [Vector<L>; 3]) -> L {
    let one = L::splat(1.0);
    let stretch = (x.dot(x) - one).abs().max((y.dot(y) - one).abs()).max((z.dot(z) - one).abs());
    let shear = x.dot(y).abs().max(y.dot(z).abs()).max(z.dot(x).abs());
    let infinity = L::splat(f32::INFINITY);
    L::splat(0.0).if_less(x.cross(y).dot(z), stretch.max(shear).min(infinity), infinity)
}

/// Shepperd's method: each row of `4 q transpose(q)` is a multiple of `q`, and the one with the
/// largest diagonal entry is the most exact.
#[inline(always)]
fn rotation<L: Lanes>([Vector(x), Vector(y), Vector(z)]: [Vector<L>; 3]) -> Quaternion<L> {
    let (above, below) = (L::splat(1.0) + z[2], L::splat(1.0) - z[2]);
    let (sum, difference) = (x[0] + y[1], x[0] - y[1]);
    let (xy, xz, yz) = (x[1] + y[0], x[2] + z[0], y[2] + z[1]);
    let (wx, wy, wz) = (y[2] - z[1], z[0] - x[2], x[1] - y[0]);
    let by_x = Quaternion([below + difference, xy, xz, wx]);
    let by_y = Quaternion([xy, below - difference, yz, wy]);
    let by_z = Quaternion([xz, yz, above - sum, wz]);
    let by_w = Quaternion([wx, wy, wz, above + sum]);
    let zero = L::splat(0.0);
    let by_x_or_y = Quaternion::if_less(difference, zero, by_y, by_x);
    let by_z_or_w = Quaternion::if_less(sum, zero, by_z, by_w);
    Quaternion::if_less(z[2], zero, by_x_or_y, by_z_or_w).normalize()
}

/// Half the translation times the rotation.
#[inline(always)]
fn dual_part<L: Lanes>(
    Quaternion([x, y, z, w]): Quaternion<L>,
    translation: Vector<L>,
) -> Quaternion<L> {
    let (half, axis) = (translation * L::splat(0.5), Vector([x, y, z]));
    let Vector([x, y, z]) = half * w + half.cross(axis);
    Quaternion([x, y, z, L::splat(0.0) - half.dot(axis)])
}
