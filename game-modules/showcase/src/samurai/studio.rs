//! The way to the equipment studio and back.

use super::{hero, hud::INK};
use bunraku::prelude::*;
use bunraku_equipment::Studio;
use bunraku_landscape::Indoors;
use bunraku_ui::{Anchor, GameUi};

/// The stage, opened on the set.
pub(crate) fn scene() -> Scene {
    let about = "The samurai on a lit set, to try on weapons and attachments (Tab plays with them)";
    Scene::new("studio", about, |app| {
        super::add_to(app)?;
        app.on_start(open);
        Ok(())
    })
}

pub(super) fn is_open(game: &Context) -> bool {
    Studio::subject(game).is_some()
}

pub(super) fn open(game: &mut Context) -> Result<()> {
    game.world.insert_one(hero::find(game)?, Studio::default()).map_err(Error::other)
}

pub(super) fn toggle(game: &mut Context) -> Result<()> {
    let is_toggled = game.input.was_pressed("studio");
    match Studio::subject(game) {
        Some(hero) if is_toggled => {
            game.world.remove_one::<Studio>(hero).map(drop).map_err(Error::other)
        }
        None if is_toggled => open(game),
        _ => Ok(()),
    }
}

/// Keeps the landscape from the set's camera, and shows the keys in place of the HUD.
pub(super) fn show(game: &mut Context) -> Result<()> {
    if let Some(camera) = game.camera().filter(|it| !game.world.satisfies::<&Indoors>(*it)) {
        game.world.insert_one(camera, Indoors).map_err(Error::other)?;
    }
    let hints = game.ui().row().anchor(Anchor::BottomRight).text_size(15.0).gap(6.0);
    hints.padding(10.0, 6.0).radius(10.0).fill(INK.with_alpha(0.55));
    hints.keycap(if game.input.uses_gamepad() { "Right stick" } else { "Right drag" });
    hints.text("Look");
    hints.space().width(6.0);
    hints.key_for(&game.input, "studio");
    hints.text("Play");
    Ok(())
}
