//! A skirmish of sprites on a diorama of blocks, in turns.

mod acts;
mod board;
mod camera;
mod diorama;
mod hud;
mod marks;
mod orders;
mod rival;
mod units;

use bunraku::{
    Action,
    prelude::*,
    render::{GradeSettings, PostSettings, ShadowSettings, SkyKind, SkySettings, SunSettings},
};
use bunraku_particles::{Decals, Particles};
use bunraku_sprites::Sprites;
use bunraku_ui::{Theme, Ui};

struct TacticsSettings {
    plays_itself: bool,
    blur: f32,
}

impl Default for TacticsSettings {
    fn default() -> Self {
        Self { plays_itself: false, blur: 1.0 }
    }
}

impl Section for TacticsSettings {
    const NAME: &str = "tactics";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::toggle("plays_itself", &mut self.plays_itself)
                .about("The computer leads the blue side too"),
            Field::number("blur", &mut self.blur, 0.0..=3.0)
                .about("How much what is near and far is out of focus; 0 removes the pass"),
        ]
    }
}

pub(crate) fn scene() -> Scene {
    let about = "A skirmish of sprites in turns (click a unit, then a tile or a foe; Q and E turn)";
    Scene::new("tactics", about, |app| {
        app.add_module(Ui)?.add_module(Sprites)?.add_module(Decals)?.add_module(Particles)?;
        app.add_settings::<TacticsSettings>()?.add_render_feature::<diorama::Lens>();
        set_evening(&mut app.context);
        app.add_actions([
            Action::button("choose", [Button::MouseLeft]),
            Action::button("cancel", [Button::MouseRight, Button::Escape]),
            Action::button("guard", [Button::Space]),
            Action::button("end_turn", [Button::Enter]),
            Action::button("turn_left", [Button::Q]),
            Action::button("turn_right", [Button::E]),
        ])?;
        app.on_start(spawn).hash_component("units", units::Unit::hash);
        app.add_system(Stage::Input, System::exclusive("steer the camera", camera::steer))
            .add_system(Stage::Input, System::exclusive("show the buttons", hud::buttons))
            .add_system(Stage::Gameplay, System::exclusive("take orders", orders::take))
            .add_system(Stage::Gameplay, System::exclusive("act", acts::run))
            .add_system(Stage::Move, System::exclusive("wade", acts::sink))
            .add_system(Stage::Follow, System::exclusive("mark tiles", marks::update))
            .add_system(Stage::Attach, System::exclusive("show the HUD", hud::show));
        Ok(())
    })
}

fn set_evening(game: &mut Context) {
    let sun = game.settings.get_mut::<SunSettings>();
    (sun.azimuth, sun.elevation) = (-0.6, 0.64);
    (sun.color, sun.intensity) = (Vec3::new(1.0, 0.82, 0.58), 4.5);
    let sky = game.settings.get_mut::<SkySettings>();
    (sky.kind, sky.color) = (SkyKind::Uniform, Vec3::new(0.3, 0.35, 0.55));
    let shadows = game.settings.get_mut::<ShadowSettings>();
    (shadows.cascades, shadows.near, shadows.far) =
        (1, camera::DISTANCE - 9.0, camera::DISTANCE + 11.0);
    let post = game.settings.get_mut::<PostSettings>();
    (post.anti_aliasing, post.bloom, post.bloom_threshold) = (false, 0.5, 1.0);
    game.settings.get_mut::<GradeSettings>().vignette = 0.35;
    let theme = game.settings.get_mut::<Theme>();
    (theme.radius, theme.panel) = (6.0, Vec3::new(0.012, 0.018, 0.06));
}

fn spawn(game: &mut Context) -> Result<()> {
    diorama::spawn(game)?;
    camera::spawn(game);
    units::spawn(game)?;
    game.world.spawn((orders::Battle::default(), marks::Marks::new()?));
    game.world.spawn((acts::Script::new()?,));
    Ok(())
}
