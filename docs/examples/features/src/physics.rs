//! Crates tumble onto a fixed collider.

use bunraku::prelude::*;
use bunraku_physics::{Collider, Physics, Prop};

pub(crate) fn add(app: &mut App) -> Result<()> {
    let world = &mut app.add_module(Physics)?.context.world;
    let ground = Collider::cuboid(Vec3::new(40.0, 1.0, 40.0))?;
    world.spawn((Transform::from_xyz(0.0, -0.5, 0.0), ground));

    let size = Vec3::splat(0.5);
    let body = crate::shape(MeshData::cuboid(size), Vec3::new(0.35, 0.14, 0.04))?;
    for index in 0..6 {
        let place = Transform::from_xyz(0.13 * index as f32, 0.5 + 0.7 * index as f32, 0.0);
        let body = ModelInstance::new(body.model().clone());
        world.spawn((place, body, Collider::cuboid(size)?, Prop::new(10.0)));
    }
    Ok(())
}
