//! A wayside shrine on the endless night landscape.

pub(crate) mod shrine;
mod trees;
mod wanderers;

use crate::stage::{add_controls, aim_camera};
use bunraku::{math::vec3, prelude::*, render::Projection};
use bunraku_characters::Characters;
use bunraku_crowd::Crowds;
use bunraku_landscape::Landscape;

/// Wide enough for the moon and the player's feet.
const FIELD_OF_VIEW: f32 = 0.85;
const SHRINE: shrine::Plan = shrine::Plan {
    gate: vec3(3.4, 0.0, -17.0),
    lanterns: [vec3(-2.3, 0.0, -2.2), vec3(6.3, 0.0, -13.5), vec3(-3.2, 0.0, -19.0)],
    maples: [
        (vec3(-6.6, 0.0, -6.0), 0.3, 1.05),
        (vec3(17.0, 0.0, -23.0), 2.4, 1.2),
        (vec3(-19.0, 0.0, -40.0), 4.1, 1.3),
    ],
};

pub(crate) fn scene() -> Scene {
    let about = "Endless terrain under the moon, with mist and leaves (WASD, Space; R falls)";
    Scene::new("landscape", about, |app| {
        add_controls(app, Button::P)?;
        app.add_module(Landscape)?.add_module(Characters)?.add_module(Crowds)?;
        app.add_settings::<wanderers::WandererSettings>()?
            .add_system(Stage::Gameplay, System::exclusive("obey the player", wanderers::obey))
            .add_system(Stage::Input, System::exclusive("tend the shrine", shrine::tend))
            .on_start(spawn);
        Ok(())
    })
}

fn spawn(game: &mut Context) -> Result<()> {
    shrine::build(game, &SHRINE)?;
    let player = wanderers::spawn(game)?;
    let orbit = OrbitCamera::new(Vec3::Y * 1.6, 5.5).with_angles(0.0, 0.05).following(player);
    let mut orbit = aim_camera(&game.settings, orbit);
    orbit.pitch_limits = -0.6..=1.5;
    let lens = Projection::Perspective { field_of_view: FIELD_OF_VIEW, near: 0.1 };
    game.world.spawn((orbit, Camera::new(lens), Transform::IDENTITY));
    Ok(())
}
