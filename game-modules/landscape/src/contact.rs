//! Soft darkness where something is near the ground.

/// Darkens the ground under its entity, the more the nearer it is, whatever the light does.
///
/// A humanoid model gets a blot under each limb, so the shadow follows a stride or a fall. Anything
/// else gets one under its origin. It lies on [`Context::ground`](bunraku::Context::ground).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactShadow {
    /// In metres, of the one blot under what is no humanoid.
    pub radius: f32,
    /// Multiplies its darkness, as when its entity fades away.
    pub strength: f32,
}

impl ContactShadow {
    /// With this [`Self::radius`].
    pub fn new(radius: f32) -> Self {
        Self { radius, strength: 1.0 }
    }
}

impl Default for ContactShadow {
    fn default() -> Self {
        Self::new(0.6)
    }
}
