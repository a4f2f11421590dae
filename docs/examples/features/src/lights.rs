//! A point light, and a spot light with its shadow.

use bunraku::prelude::*;
use bunraku::render::{SkySettings, SunSettings};

pub(crate) fn add(app: &mut App) -> Result<()> {
    let game = &mut app.context;
    game.settings.get_mut::<SunSettings>().intensity = 0.0;
    game.settings.get_mut::<SkySettings>().intensity = 0.03;

    let spot = SpotLight::new(Vec3::new(1.0, 0.9, 0.7), 60.0).with_cone(0.3, 0.4);
    game.world.spawn((Transform::from_xyz(-2.5, 4.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y), spot));
    let blue = PointLight::new(Vec3::new(0.2, 0.4, 1.0), 5.0);
    game.world.spawn((Transform::from_xyz(1.5, 1.2, -0.5), blue));

    let figure = bunraku_figure::model()?;
    let dancing = ClipPlayer::new(&figure, "dance")?;
    game.world.spawn((Transform::IDENTITY, ModelInstance::new(figure), dancing));
    Ok(())
}
