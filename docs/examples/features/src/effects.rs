//! Particles, a decal and an outline.

use bunraku::prelude::*;
use bunraku_particles::{Decal, Effects, Emitter, Outline, ParticleEffect, ParticleLayer};

pub(crate) fn add(app: &mut App) -> Result<()> {
    let world = &mut app.add_module(Effects)?.context.world;
    let flames = ParticleEffect::new([ParticleLayer::flame(), ParticleLayer::smoke()])?;
    world.spawn((Transform::from_xyz(0.0, 1.0, 0.0), Emitter::new(&flames).prewarmed()));

    let red = Vec4::new(1.5, 0.1, 0.05, 1.0);
    world.spawn((Transform::IDENTITY, Decal::ring(1.2, 0.08).with_color(red).glowing()));
    let altar = crate::shape(MeshData::cuboid(Vec3::new(0.6, 0.9, 0.6)), Vec3::splat(0.2))?;
    world.spawn((Transform::from_xyz(0.0, 0.45, 0.0), altar, Outline::new(red, 2.0)));
    Ok(())
}
