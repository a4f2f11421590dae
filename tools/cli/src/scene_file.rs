//! Scene files, with the keys that the built-in scenes have.

use bunraku::prelude::*;
use std::path::Path;

#[derive(Clone)]
struct PauseAndQuit;

impl Module for PauseAndQuit {
    fn add_to(self, app: &mut App) -> Result<()> {
        app.add_system(Stage::Input, System::exclusive("pause and quit", obey));
        Ok(())
    }
}

fn obey(game: &mut Context) -> Result<()> {
    if game.input.was_pressed(Button::Space) {
        game.clocks.set_paused(!game.clocks.is_paused());
    }
    if game.input.was_pressed(Button::Escape) {
        game.quit();
    }
    Ok(())
}

pub(crate) fn open(path: &Path) -> Result<Scene> {
    Ok(bunraku_scene_file::load(path)?.with_module(PauseAndQuit))
}
