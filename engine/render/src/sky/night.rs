//! A moonlit sky, shaped by eye.

use glam::{Vec3, vec3};

/// Shares of the horizon's radiance.
const ZENITH: Vec3 = vec3(0.13, 0.17, 0.27);
const GROUND: Vec3 = vec3(0.30, 0.26, 0.22);
/// Moonlight that the air scatters, as a share of the horizon's brightest channel.
const GLOW: Vec3 = vec3(0.62, 0.80, 1.0);

/// The sky's radiance in the direction `toward`, without the moon's disc.
pub(super) fn radiance(toward: Vec3, moon: Vec3, horizon: Vec3) -> Vec3 {
    let lowness = (-4.5 * toward.y.max(0.0)).exp();
    let nearness = toward.dot(moon) * 0.5 + 0.5;
    let glow = 0.5 * nearness.powi(110) + (0.2 + 0.5 * lowness) * nearness.powi(12);
    let has_risen = (moon.y * 8.0 + 1.0).clamp(0.0, 1.0);
    let sky = horizon * ZENITH.lerp(Vec3::ONE, lowness)
        + GLOW * (glow * has_risen * horizon.max_element());
    sky.lerp(horizon * GROUND, super::smoothstep(0.05, 0.6, -toward.y))
}
