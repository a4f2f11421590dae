//! An action stage: a samurai among foes, on the night landscape.

mod cast;
mod hero;
mod hud;
mod moves;
mod sounds;
mod targets;

use crate::stage::add_controls;
use bunraku::prelude::*;
use bunraku_audio::Audio;
use bunraku_combat::Combat;
use bunraku_fire::Fires;
use bunraku_landscape::Landscape;
use bunraku_particles::{Decals, Trails};
use bunraku_ui::Ui;

/// The settings `samurai.*`.
struct StageSettings {
    foes: u32,
    nearest: f32,
    farthest: f32,
}

impl Section for StageSettings {
    const NAME: &str = "samurai";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let metres = |name, value| Field::number(name, value, 1.0..=30.0).unit("metres");
        vec![
            Field::integer("foes", &mut self.foes, 0..=100).about("How many foes stand around"),
            metres("nearest", &mut self.nearest).about("The nearest that a foe appears"),
            metres("farthest", &mut self.farthest).about("The farthest that a foe appears"),
        ]
    }
}

pub(crate) fn scene() -> Scene {
    let about = "A samurai among foes (WASD, Space; E, R and T attack; P pauses)";
    Scene::new("samurai", about, |app| {
        app.add_module(Landscape)?.add_module(Combat)?.add_module(Trails)?.add_module(Decals)?;
        app.add_module(Fires)?.add_module(Ui)?.add_module(Audio)?.add_actions(moves::actions())?;
        add_controls(app, Button::P)?;
        app.context.settings.add(StageSettings { foes: 5, nearest: 4.0, farthest: 11.0 })?;
        app.on_start(|game| hero::spawn(game, cast::Cast::new()?));

        app.add_system(Stage::Gameplay, System::exclusive("obey the player", hero::obey))
            .add_system(Stage::Follow, System::exclusive("answer the moves", hero::answer))
            .add_system(Stage::Follow, System::exclusive("ring the targets", targets::ring))
            .add_system(Stage::Attach, System::exclusive("show the HUD", hud::show));
        Ok(())
    })
}
