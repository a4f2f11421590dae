//! Endless terrain by night, with a lamp on it.

use bunraku::prelude::*;
use bunraku_landscape::{Landscape, Terrain};

pub(crate) fn add(app: &mut App) -> Result<()> {
    // The terrain follows the settings, which are final once the game starts.
    app.add_module(Landscape)?.on_start(|game| {
        let above = Vec3::Y * (Terrain::of(game)?.height(0.0, 0.0) + 1.5);
        let lamp = PointLight::new(Vec3::new(1.0, 0.5, 0.2), 10.0);
        game.world.spawn((Transform::from_translation(above), lamp));
        game.world.spawn(OrbitCamera::new(above, 8.0).with_angles(0.0, 0.1).bundle());
        Ok(())
    });
    Ok(())
}
