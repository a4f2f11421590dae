//! A panel with a bar, a button and a setting. It is described anew each time that it runs.

use bunraku::{prelude::*, render::SunSettings};
use bunraku_ui::{Anchor, Color, GameUi, Ui};

pub(crate) fn add(app: &mut App) -> Result<()> {
    app.add_module(Ui)?.add_system(Stage::Input, System::exclusive("panel", panel));
    Ok(())
}

fn panel(game: &mut Context) -> Result<()> {
    let panel = game.ui().panel().anchor(Anchor::Center);
    panel.heading("Charging");
    panel.bar((game.clocks.game_time() / 2.0).fract() as f32).color(Color::RED).size(360.0, 40.0);
    panel.slider("Sun", &mut game.settings.get_mut::<SunSettings>().elevation, 0.0..=1.5);
    if panel.button("Pause").clicked() {
        game.clocks.set_paused(!game.clocks.is_paused());
    }
    Ok(())
}
