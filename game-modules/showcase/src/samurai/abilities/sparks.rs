//! The abilities' particles. Those in white take an ability's colour as their emitter's tint.

use bunraku::prelude::*;
use bunraku_particles::{Blending, Look, ParticleEffect, ParticleLayer, Shape};
use std::f32::consts::PI;

#[derive(Clone)]
pub(super) struct Sparks {
    /// What a shadow sheds, and what it comes and goes in.
    pub wisps: ParticleEffect,
    pub ink: ParticleEffect,
    /// Drawn into a seal of radius 1.
    pub motes: ParticleEffect,
    /// For a fist 1 wide.
    pub burst: ParticleEffect,
    /// Along a blade, where it is forged or hits, and where it enters the ground.
    pub glints: ParticleEffect,
    pub flash: ParticleEffect,
    pub chips: ParticleEffect,
    /// Under the feet, at take-off and touch-down.
    pub gust: ParticleEffect,
}

/// White at this radiance, fading out.
fn glow(radiance: f32) -> [(f32, Vec4); 3] {
    let white = Vec3::splat(radiance);
    [(0.0, white.extend(1.0)), (0.5, (0.6 * white).extend(1.0)), (1.0, (0.3 * white).extend(0.0))]
}

fn smoke() -> ParticleLayer {
    let black = |alpha| Vec4::new(0.004, 0.004, 0.006, alpha);
    ParticleLayer::new()
        .with_shape(Shape::Box(Vec3::new(0.35, 1.3, 0.35)))
        .with_life(0.4..=0.8)
        .with_gravity(Vec3::Y * 1.4)
        .with_drag(3.0)
        .with_turbulence(0.3, 0.8)
        .with_size(0.3..=0.6)
        .with_size_over_life([(0.0, 0.5), (1.0, 1.2)])
        .with_color_over_life([(0.0, black(0.0)), (0.12, black(0.6)), (1.0, black(0.0))])
        .with_spin(-1.5..=1.5)
        .with_blending(Blending::Alpha)
        .with_look(Look::Puff)
        .with_softness(0.2)
}

fn specks(radiance: f32) -> ParticleLayer {
    let specks = ParticleLayer::new().with_life(0.4..=0.9).with_drag(2.5).with_size(0.018..=0.036);
    specks.with_color_over_life(glow(radiance)).with_stretch(0.03)
}

fn blaze(size: f32, seconds: f32, look: Look) -> ParticleLayer {
    let one = ParticleLayer::new().with_bursts([(0.0, 1)]).with_life(seconds..=seconds);
    one.with_size(size..=size).with_color_over_life(glow(7.0)).with_look(look).with_softness(0.3)
}

fn clods(count: u32) -> ParticleLayer {
    let earth = |alpha| Vec4::new(0.09, 0.07, 0.05, alpha);
    ParticleLayer::new()
        .with_bursts([(0.0, count)])
        .with_life(0.6..=1.3)
        .with_gravity(Vec3::Y * -9.81)
        .with_drag(0.6)
        .with_size(0.02..=0.07)
        .with_color_over_life([(0.8, earth(1.0)), (1.0, earth(0.0))])
        .with_blending(Blending::Alpha)
        .with_look(Look::Disc)
        .lit()
}

fn dust(count: u32, alpha: f32) -> ParticleLayer {
    let earth = |share: f32| Vec4::new(0.4, 0.34, 0.28, share * alpha);
    let fading = [(0.0, earth(0.0)), (0.05, earth(1.0)), (0.45, earth(0.5)), (1.0, earth(0.0))];
    ParticleLayer::dust().with_bursts([(0.0, count)]).with_color_over_life(fading)
}

fn burst() -> Result<ParticleEffect> {
    let rim = Shape::Ring(0.6);
    let thrown = |layer: ParticleLayer| layer.with_shape(rim).with_direction(Vec3::Y, 0.4);
    ParticleEffect::new([
        dust(44, 0.5)
            .with_shape(rim)
            .with_outward_speed(3.5..=8.0)
            .with_size(0.8..=1.4)
            .with_life(0.9..=1.7),
        thrown(dust(14, 0.35)).with_speed(2.0..=6.0).with_size(0.7..=1.2),
        thrown(clods(170))
            .with_size(0.012..=0.045)
            .with_speed(2.0..=6.0)
            .with_outward_speed(1.0..=4.0),
        thrown(ParticleLayer::sparks())
            .with_bursts([(0.0, 220)])
            .with_speed(1.0..=6.5)
            .with_outward_speed(2.0..=8.0)
            .with_size(0.007..=0.016),
        ParticleLayer::embers()
            .with_shape(Shape::Disc(1.3))
            .with_rate(60.0)
            .during(0.0..=1.2)
            .with_size(0.01..=0.022),
        blaze(2.8, 0.14, Look::Glow).with_color_over_life([
            (0.0, Vec4::new(9.0, 5.0, 1.6, 1.0)),
            (1.0, Vec4::new(3.0, 0.8, 0.1, 0.0)),
        ]),
    ])
}

impl Sparks {
    pub(super) fn new() -> Result<Self> {
        let body = Shape::Box(Vec3::new(0.5, 1.5, 0.5));
        let rising = specks(8.0).with_shape(body).with_gravity(Vec3::Y * 2.5);
        let gathering = specks(7.0).with_shape(Shape::Ring(1.35)).with_rate(130.0).with_drag(0.0);
        let gathering = gathering
            .with_outward_speed(-2.6..=-1.6)
            .with_life(0.25..=0.4)
            .with_size(0.008..=0.016);
        let flung =
            specks(12.0).with_direction(Vec3::Y, PI).with_speed(2.0..=8.0).with_life(0.2..=0.5);
        let haze = [
            (0.0, Vec3::ONE.extend(0.0)),
            (0.4, Vec3::ONE.extend(0.04)),
            (1.0, Vec3::ONE.extend(0.0)),
        ];
        let sheath = ParticleLayer::new()
            .with_shape(Shape::Box(Vec3::Y * 0.8))
            .attached()
            .with_rate(170.0)
            .with_life(0.25..=0.35)
            .with_size(0.14..=0.2)
            .with_color_over_life(haze);
        Ok(Self {
            wisps: ParticleEffect::new([
                smoke().with_rate(8.0).with_rate_per_metre(7.0),
                rising.clone().with_rate(14.0).with_rate_per_metre(5.0),
            ])?,
            ink: ParticleEffect::new([
                smoke().with_bursts([(0.0, 9)]).with_outward_speed(0.5..=2.0),
                rising.with_bursts([(0.0, 40)]).with_outward_speed(1.0..=4.0),
            ])?,
            motes: ParticleEffect::new([gathering.with_stretch(0.07)])?,
            burst: burst()?,
            glints: ParticleEffect::new([
                specks(8.0)
                    .with_shape(Shape::Box(Vec3::new(0.04, 0.9, 0.04)))
                    .with_rate(10.0)
                    .with_gravity(Vec3::Y * 0.8)
                    .with_size(0.007..=0.014),
                sheath,
            ])?,
            flash: ParticleEffect::new([
                blaze(1.5, 0.2, Look::Star),
                flung.clone().with_bursts([(0.0, 36)]),
            ])?,
            chips: ParticleEffect::new([
                flung.with_bursts([(0.0, 30)]).with_direction(Vec3::Y, 1.1),
                clods(24).with_direction(Vec3::Y, 0.7).with_speed(1.5..=4.5),
                dust(8, 0.4),
            ])?,
            gust: ParticleEffect::new([dust(24, 0.4).with_outward_speed(3.0..=6.0)])?,
        })
    }
}
