//! An agent finds its way round a wall, over a mesh that is built from the level's models.

use bunraku::prelude::*;
use bunraku_navigation::{Agent, NavMesh, Navigation};

pub(crate) fn add(app: &mut App) -> Result<()> {
    let floor = crate::shape(MeshData::plane(8.0), Vec3::ONE)?;
    let wall = crate::shape(MeshData::cuboid(Vec3::new(0.3, 2.0, 2.0)), Vec3::splat(0.5))?;
    let (start, here) = (Vec3::new(-2.0, 0.0, 0.3), Transform::IDENTITY);
    let mesh = NavMesh::builder().model(floor.model(), here).model(wall.model(), here);

    let mut agent = Agent::new(1.5);
    agent.go_to(Vec3::new(2.0, 0.0, 0.3));
    let ball = crate::shape(MeshData::sphere(0.3), Vec3::X)?;
    let world = &mut app.add_module(Navigation)?.context.world;
    world.spawn((here, wall, mesh.reachable_from(start).build()?));
    let walker = world.spawn((Transform::from_translation(start), agent));
    world.spawn((Transform::from_xyz(0.0, 0.3, 0.0), Parent::new(walker), ball));
    Ok(())
}
