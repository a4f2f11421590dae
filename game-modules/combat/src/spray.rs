//! What flies from a cut.

use crate::CombatSettings;
use crate::heading::{rotation, yaw_of};
use bunraku::prelude::*;
use bunraku_particles::{Blending, Emitter, Look, ParticleEffect, ParticleLayer, Shape};

/// The effect, in white, for a blow along +Z.
pub(crate) struct Spray(ParticleEffect);

impl Spray {
    pub(crate) fn new() -> Result<Self> {
        let fading =
            |alpha: f32| [(0.6, Vec3::ONE.extend(alpha)), (1.0, Vec3::splat(0.5).extend(0.0))];
        let drops = ParticleLayer::new()
            .with_shape(Shape::Disc(0.13))
            .with_life(0.45..=0.85)
            .with_gravity(Vec3::Y * -9.81)
            .with_drag(1.2)
            .with_size(0.012..=0.03)
            .with_stretch(0.022)
            .with_look(Look::Disc)
            .with_blending(Blending::Alpha)
            .with_color_over_life(fading(1.0));
        let flung = drops.clone().with_bursts([(0.0, 110)]).with_speed(1.5..=7.0);
        let spurt = drops.with_rate(420.0).during(0.0..=0.3).with_speed(1.0..=3.6);
        let mist = ParticleLayer::new()
            .with_shape(Shape::Ball(0.14))
            .with_bursts([(0.0, 12)])
            .with_life(0.25..=0.5)
            .with_speed(0.6..=2.6)
            .with_drag(4.0)
            .with_size(0.25..=0.5)
            .with_size_over_life([(0.0, 0.4), (1.0, 1.3)])
            .with_look(Look::Puff)
            .with_blending(Blending::Alpha)
            .with_color_over_life(fading(0.3));
        let with_the_blade = Vec3::new(0.75, 0.35, 0.55);
        Ok(Self(ParticleEffect::new([
            flung.with_direction(with_the_blade, 0.65),
            spurt.with_direction(Vec3::Y, 0.4),
            mist.with_direction(with_the_blade, 0.9),
        ])?))
    }
}

pub(crate) fn spawn(game: &mut Context, point: Vec3, direction: Vec3) -> Result<()> {
    let &CombatSettings { spray, spray_color, .. } = game.settings.get();
    if spray {
        let emitter = Emitter::once(&game.single::<Spray>()?.0).with_tint(spray_color.extend(1.0));
        let place = Transform::from_translation(point).with_rotation(rotation(yaw_of(direction)));
        game.world.spawn((place, emitter));
    }
    Ok(())
}
