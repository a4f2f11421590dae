//! The options that a pause shows. They stand aside, so that the camera can go round the scene.

use super::{StageSettings, hud::EMBER, quality::NAMES, studio};
use bunraku::{DisplaySettings, prelude::*};
use bunraku_audio::AudioSettings;
use bunraku_combat::CombatSettings;
use bunraku_ui::{Align, Anchor, Element, GameUi, UiSettings};

pub(super) fn run(game: &mut Context) -> Result<()> {
    game.settings.get_mut::<UiSettings>().frame_stats ^= game.input.was_pressed("statistics");
    if studio::is_open(game) {
        return Ok(());
    }
    let (was_paused, escapes) = (game.clocks.is_paused(), game.input.was_pressed(Button::Escape));
    if escapes && was_paused {
        game.quit();
    }
    let is_toggled = game.input.was_pressed("pause");
    game.clocks.set_paused(was_paused != is_toggled || escapes || game.input.lost_focus());
    if game.clocks.is_paused() {
        let panel = game.ui().panel().anchor(Anchor::Right).width(330.0).gap(5.0).text_size(16.0);
        // The arrow keys stay the camera's.
        if game.input.uses_gamepad() {
            panel.navigable();
        }
        panel.heading("Paused").align(Align::Center).color(EMBER);
        show_options(game, &panel);
    }
    Ok(())
}

fn show_options(game: &mut Context, panel: &Element) {
    if panel.button("Resume").clicked() {
        game.clocks.set_paused(false);
    }
    let quality = &mut game.settings.get_mut::<StageSettings>().quality;
    let mut index = NAMES.iter().position(|it| it.1 == *quality).unwrap_or(0);
    panel.choice("Quality", &mut index, &NAMES.map(|it| it.0));
    *quality = NAMES[index].1;
    panel.slider("Volume", &mut game.settings.get_mut::<AudioSettings>().master, 0.0..=1.0);
    panel.toggle("Spray", &mut game.settings.get_mut::<CombatSettings>().spray);
    panel.toggle("Fullscreen", &mut game.settings.get_mut::<DisplaySettings>().fullscreen);
    if panel.button(if game.input.uses_gamepad() { "Quit" } else { "Quit (Esc)" }).clicked() {
        game.quit();
    }
}
