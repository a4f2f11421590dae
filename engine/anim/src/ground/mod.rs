//! What characters stand on. Controllers, foot IK, ragdolls and crowds all ask one [`Ground`].

use glam::Vec3;

/// The surfaces that can be stood on, in world space. Any `Fn(x, z) -> height` becomes one through
/// [`HeightField`].
pub trait Ground: Send + Sync {
    /// The highest surface at or below `point`, or the one above it if `point` is buried.
    /// It is `None` over a bottomless gap.
    fn below(&self, point: Vec3) -> Option<Surface>;
}

/// A place on the [`Ground`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// Its Y coordinate.
    pub height: f32,
    /// Of unit length, and out of the ground.
    pub normal: Vec3,
}

impl Surface {
    /// A surface whose `normal` has unit length.
    #[inline]
    pub const fn new(height: f32, normal: Vec3) -> Self {
        Self { height, normal }
    }
}

/// A level plane at this height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flat(pub f32);

impl Ground for Flat {
    fn below(&self, _: Vec3) -> Option<Surface> {
        Some(Surface::new(self.0, Vec3::Y))
    }
}

/// Ground whose height is a smooth function of X and Z. A height that is not finite is a gap.
#[derive(Clone, Copy, Debug)]
pub struct HeightField<F>(pub F);

impl<F: Fn(f32, f32) -> f32 + Send + Sync> Ground for HeightField<F> {
    fn below(&self, Vec3 { x, z, .. }: Vec3) -> Option<Surface> {
        /// A power of two, so that adding it to a distant coordinate is exact.
        const REACH: f32 = 1.0 / 64.0;
        let height = &self.0;
        let fall_x = height(x - REACH, z) - height(x + REACH, z);
        let fall_z = height(x, z - REACH) - height(x, z + REACH);
        let normal = Vec3::new(fall_x, 2.0 * REACH, fall_z).normalize_or(Vec3::Y);
        Some(Surface::new(height(x, z), normal)).filter(|surface| surface.height.is_finite())
    }
}
