//! The head of a torch burns.

use bunraku::prelude::*;
use bunraku_fire::{Fire, FireBox, Fires};

pub(crate) fn add(app: &mut App) -> Result<()> {
    let torch = crate::shape(MeshData::cuboid(Vec3::new(0.1, 1.2, 0.1)), Vec3::splat(0.05))?;
    let head = FireBox::new(Vec3::Y * 0.5, Vec3::splat(0.3));
    let fire = Fire::within(&torch, head)?.with_height(0.8).with_smoke(0.6);
    app.add_module(Fires)?.context.world.spawn((Transform::from_xyz(0.0, 0.6, 0.0), torch, fire));
    Ok(())
}
