//! A clear sky, shaped by eye rather than by scattering.

use super::smoothstep;
use glam::{Vec3, vec3};

const DAY_ZENITH: Vec3 = vec3(0.15, 0.30, 0.58);
const DAY_HORIZON: Vec3 = vec3(0.74, 0.79, 0.83);
const DUSK_ZENITH: Vec3 = vec3(0.04, 0.08, 0.22);
const DUSK_HORIZON: Vec3 = vec3(0.36, 0.30, 0.36);
const NIGHT: Vec3 = vec3(0.004, 0.007, 0.018);
/// The light that sunlit ground sends back up.
const GROUND: Vec3 = vec3(0.30, 0.27, 0.22);
/// The air's optical depth straight up, for red, green and blue.
const OPTICAL_DEPTH: Vec3 = vec3(0.035, 0.085, 0.18);

/// The share of sunlight that comes through the air.
pub(super) fn transmittance(sun: Vec3) -> Vec3 {
    air_color(sun) * smoothstep(-0.02, 0.04, sun.y)
}

/// The sky's radiance in the direction `toward`, without the sun's disc.
pub(super) fn radiance(toward: Vec3, sun: Vec3) -> Vec3 {
    let day = smoothstep(0.0, 0.45, sun.y);
    let zenith = DUSK_ZENITH.lerp(DAY_ZENITH, day);
    let horizon = DUSK_HORIZON.lerp(DAY_HORIZON, day);
    let lowness = (-7.0 * toward.y.max(0.0)).exp();

    let nearness = toward.dot(sun) * 0.5 + 0.5;
    let glow = 0.5 * nearness.powi(120) + (0.12 + 1.6 * lowness * (1.0 - day)) * nearness.powi(8);
    let sky = zenith.lerp(horizon, lowness) + air_color(sun) * glow;
    let lit = sky.lerp(GROUND * (0.2 + 0.8 * day), smoothstep(0.02, 0.4, -toward.y));
    NIGHT.lerp(lit, smoothstep(-0.25, 0.02, sun.y))
}

fn air_color(sun: Vec3) -> Vec3 {
    (-OPTICAL_DEPTH / (sun.y.max(0.0) + 0.06)).exp()
}
