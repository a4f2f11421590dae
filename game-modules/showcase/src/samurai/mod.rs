//! An action stage: a samurai among foes, on the night landscape.

mod abilities;
mod camera;
mod cast;
mod commands;
mod gear;
mod hero;
mod hud;
mod icons;
mod moves;
mod pause;
mod quality;
mod ring;
mod scenery;
mod sounds;
pub(crate) mod studio;
mod tally;
mod targets;
mod veil;

use crate::{landscape::shrine, stage::add_camera_settings};
use bunraku::prelude::*;
use bunraku_audio::Audio;
use bunraku_combat::Combat;
use bunraku_equipment::Studios;
use bunraku_fire::Fires;
use bunraku_landscape::Landscape;
use bunraku_particles::{Decals, Trails};
use bunraku_ui::Ui;
use quality::Quality;
use tally::Tally;

/// The settings `samurai.*`.
struct StageSettings {
    quality: Quality,
    foes: u32,
    horde: u32,
    nearest: f32,
    farthest: f32,
    catalogue: String,
    loadout: String,
}

impl Section for StageSettings {
    const NAME: &str = "samurai";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let metres = |name, value| Field::number(name, value, 1.0..=30.0).unit("metres");
        vec![
            Field::choice("quality", &mut self.quality, quality::NAMES).rebuilds().about(
                "Sets what is not set otherwise; auto is low in a window on a software driver",
            ),
            Field::integer("foes", &mut self.foes, 0..=100).about("How many foes stand around"),
            Field::integer("horde", &mut self.horde, 0..=200_000)
                .rebuilds()
                .about("How many more surround the fight"),
            metres("nearest", &mut self.nearest).about("The nearest that a foe appears"),
            metres("farthest", &mut self.farthest).about("The farthest that a foe appears"),
            Field::text("catalogue", &mut self.catalogue)
                .at_start()
                .about("A file of more weapons and attachments"),
            Field::text("loadout", &mut self.loadout)
                .at_start()
                .about("A file of what the samurai wears, in place of what the player has saved"),
        ]
    }
}

impl Default for StageSettings {
    fn default() -> Self {
        Self {
            quality: Quality::Auto,
            foes: 5,
            horde: 0,
            nearest: 4.0,
            farthest: 11.0,
            catalogue: String::new(),
            loadout: String::new(),
        }
    }
}

pub(crate) fn scene() -> Scene {
    let about =
        "An action game: a samurai among foes (WASD, Space; E, R, T; V, C, X; Tab; P pauses)";
    Scene::new("samurai", about, add_to)
}

fn add_to(app: &mut App) -> Result<()> {
    app.add_module(Landscape)?.add_module(Combat)?.add_module(Trails)?.add_module(Decals)?;
    app.add_module(Fires)?.add_module(Ui)?.add_module(Audio)?.add_actions(moves::actions())?;
    app.add_module(Studios)?;
    add_camera_settings(app)?;
    commands::add_to(app);
    abilities::add(app)?;
    cast::add_to(app)?;
    scenery::light(&mut app.context.settings);
    app.add_settings::<StageSettings>()?.hash_component("tally", Tally::hash).on_start(spawn);
    app.show_while_starting(Scene::new("loading", "", |app| app.add_module(Ui).map(drop)));

    app.add_system(Stage::Input, System::exclusive("run the pause", pause::run))
        .add_system_first(Stage::Input, System::exclusive("zoom", camera::zoom))
        .add_system_first(Stage::Input, System::exclusive("visit the studio", studio::toggle))
        .add_system(Stage::Input, veil::system())
        .add_system(Stage::Input, System::exclusive("tend the shrine", shrine::tend))
        .add_system(Stage::Gameplay, System::exclusive("arm the samurai", gear::arm))
        .add_system(Stage::Gameplay, System::exclusive("count the fallen", tally::count))
        .add_system(Stage::Gameplay, System::exclusive("obey the player", hero::obey))
        .add_system(Stage::Gameplay, System::exclusive("size the ring", ring::follow_settings))
        .add_system(Stage::Follow, System::exclusive("answer the moves", hero::answer))
        .add_system(Stage::Follow, targets::system())
        .add_system(Stage::Follow, System::exclusive("trail the samurai", camera::trail))
        .add_system(Stage::Interpolate, quality::system())
        .add_system(Stage::Attach, System::exclusive("flicker lanterns", shrine::flicker))
        .add_system(Stage::Attach, System::exclusive("show the HUD", hud::show));
    Ok(())
}

fn spawn(game: &mut Context) -> Result<()> {
    game.scenes.report_progress(0.1, "Lighting the lanterns");
    scenery::spawn(game)?;
    game.scenes.report_progress(0.25, "Lacing the armour");
    let cast = cast::Cast::new(game)?;
    game.scenes.report_progress(0.7, "Kindling the blade");
    hero::spawn(game, cast)?;
    cast::tend_horde(game)?;
    game.world.spawn((Tally::default(), sounds::wind()?, hud::Icons::new()?));
    camera::spawn(game)
}
