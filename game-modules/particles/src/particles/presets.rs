//! Layers to use as they are, or to start from.

use super::{Look, ParticleLayer, Shape};
use crate::Blending;
use bunraku::prelude::*;
use std::f32::consts::PI;

impl ParticleLayer {
    /// A torch's flame, about 40 cm tall. Scale the emitter for a candle or a bonfire.
    pub fn flame() -> Self {
        Self::new()
            .with_shape(Shape::Disc(0.045))
            .with_rate(130.0)
            .with_life(0.28..=0.6)
            .with_speed(0.2..=0.45)
            .with_outward_speed(-0.12..=0.0)
            .with_inherited_velocity(0.6)
            .with_gravity(Vec3::Y * 3.0)
            .with_drag(1.5)
            .with_turbulence(0.18, 0.4)
            .with_size(0.08..=0.15)
            .with_size_over_life([(0.0, 0.7), (0.2, 1.0), (0.6, 0.6), (1.0, 0.1)])
            .with_color_over_life([
                (0.0, Vec4::new(1.4, 0.8, 0.1, 0.0)),
                (0.12, Vec4::new(2.2, 1.55, 0.3, 0.55)),
                (0.4, Vec4::new(1.6, 0.7, 0.04, 0.5)),
                (0.75, Vec4::new(1.1, 0.22, 0.005, 0.55)),
                (1.0, Vec4::new(0.6, 0.05, 0.0, 0.0)),
            ])
            .with_stretch(0.12)
            .with_blending(Blending::Alpha)
            .with_look(Look::Puff)
            .with_softness(0.04)
    }

    /// Glowing specks that wander up from a fire.
    pub fn embers() -> Self {
        Self::new()
            .with_shape(Shape::Ball(0.06))
            .with_rate(9.0)
            .with_life(0.8..=1.9)
            .with_speed(0.4..=1.1)
            .with_direction(Vec3::Y, 0.6)
            .with_gravity(Vec3::Y * 0.9)
            .with_drag(1.2)
            .with_turbulence(0.22, 0.9)
            .with_size(0.006..=0.012)
            .with_color_over_life([
                (0.0, Vec4::new(5.0, 3.0, 0.3, 1.0)),
                (0.6, Vec4::new(3.0, 1.0, 0.03, 1.0)),
                (1.0, Vec4::new(1.5, 0.15, 0.0, 0.0)),
            ])
            .with_stretch(0.025)
    }

    /// A thin, lit plume that shows from about 40 cm up, so that it sits on [`Self::flame`].
    pub fn smoke() -> Self {
        Self::new()
            .with_shape(Shape::Ball(0.05))
            .with_rate(14.0)
            .with_life(2.2..=3.2)
            .with_speed(0.7..=0.9)
            .with_direction(Vec3::Y, 0.12)
            .with_gravity(Vec3::Y * 0.35)
            .with_drag(0.8)
            .with_wind(Vec3::new(0.12, 0.0, 0.04))
            .with_turbulence(0.09, 1.3)
            .with_size(0.7..=1.0)
            .with_size_over_life([(0.0, 0.1), (0.3, 0.42), (1.0, 1.0)])
            .with_color_over_life([
                (0.1, Vec4::new(0.12, 0.11, 0.1, 0.0)),
                (0.25, Vec4::new(0.2, 0.19, 0.18, 0.3)),
                (0.6, Vec4::new(0.3, 0.3, 0.3, 0.14)),
                (1.0, Vec4::new(0.36, 0.36, 0.37, 0.0)),
            ])
            .with_spin(-0.6..=0.6)
            .with_blending(Blending::Alpha)
            .with_look(Look::Puff)
            .lit()
            .with_softness(0.3)
    }

    /// One burst of hot streaks along +Y, as steel strikes from stone.
    pub fn sparks() -> Self {
        Self::new()
            .with_bursts([(0.0, 60)])
            .with_life(0.25..=0.8)
            .with_speed(1.5..=6.5)
            .with_direction(Vec3::Y, 1.3)
            .with_gravity(Vec3::Y * -9.81)
            .with_drag(1.8)
            .with_size(0.01..=0.02)
            .with_size_over_life([(0.5, 1.0), (1.0, 0.4)])
            .with_color_over_life([
                (0.0, Vec4::new(9.0, 7.0, 2.5, 1.0)),
                (0.4, Vec4::new(5.0, 2.4, 0.25, 1.0)),
                (1.0, Vec4::new(2.0, 0.4, 0.02, 0.0)),
            ])
            .with_stretch(0.045)
    }

    /// Golden glints that come and go around something worth having.
    pub fn sparkle() -> Self {
        Self::new()
            .with_shape(Shape::Ball(0.35))
            .with_rate(16.0)
            .with_life(0.6..=1.2)
            .with_speed(0.1..=0.3)
            .with_size(0.08..=0.2)
            .with_size_over_life([(0.0, 0.0), (0.25, 1.0), (0.5, 0.5), (0.7, 0.75), (1.0, 0.0)])
            .with_color_over_life([
                (0.0, Vec4::new(5.0, 4.2, 2.4, 1.0)),
                (1.0, Vec4::new(4.0, 2.2, 0.5, 1.0)),
            ])
            .with_look(Look::Star)
    }

    /// One lit ring of dust that rolls out along the ground, as from a landing.
    pub fn dust() -> Self {
        Self::new()
            .with_shape(Shape::Ring(0.15))
            .with_bursts([(0.0, 28)])
            .with_life(0.7..=1.4)
            .with_speed(0.3..=0.9)
            .with_direction(Vec3::Y, PI / 8.0)
            .with_outward_speed(1.2..=3.0)
            .with_gravity(Vec3::Y * 0.3)
            .with_drag(3.5)
            .with_size(0.5..=0.85)
            .with_size_over_life([(0.0, 0.25), (0.25, 0.7), (1.0, 1.0)])
            .with_color_over_life([
                (0.0, Vec4::new(0.7, 0.6, 0.47, 0.0)),
                (0.06, Vec4::new(0.7, 0.6, 0.47, 0.5)),
                (0.45, Vec4::new(0.7, 0.62, 0.52, 0.22)),
                (1.0, Vec4::new(0.7, 0.62, 0.52, 0.0)),
            ])
            .with_spin(-1.0..=1.0)
            .with_blending(Blending::Alpha)
            .with_look(Look::Puff)
            .lit()
            .with_softness(0.35)
    }
}
