//! A small, whole game: gather the gems past the guards, and leave by the gate.

mod cast;
mod fight;
mod gems;
mod guards;
mod hero;
mod hud;
mod machines;
mod menu;
mod scenery;
mod sounds;
mod yard;

use bunraku::prelude::*;
use bunraku::render::{PostSettings, ShadowSettings, SkySettings, SunSettings};
use bunraku_audio::Audio;
use bunraku_navigation::Navigation;
use bunraku_particles::Effects;
use bunraku_physics::Physics;
use bunraku_ui::Ui;

pub(crate) fn scene() -> Scene {
    let about = "A small game: gather the gems past the guards (WASD, E, F; Escape is the menu)";
    Scene::new("courtyard", about, |app| {
        set_dusk(&mut app.context);
        app.add_module(Ui)?.add_module(Physics)?.add_module(Navigation)?;
        app.add_module(Effects)?.add_module(Audio)?;
        app.add_actions(hero::actions())?.on_start(spawn);

        app.save_component::<hero::Hero>("hero")?.hash_component("hero", hero::Hero::hash);
        app.save_component::<guards::Guard>("guard")?.hash_component("guards", guards::Guard::hash);
        app.save_component::<fight::Fighter>("fighter")?;
        app.hash_component("fighters", fight::Fighter::hash);

        app.add_system(Stage::Input, System::exclusive("run the menus", menu::run))
            .add_system(Stage::Gameplay, System::exclusive("work the machines", machines::work))
            .add_system(Stage::Gameplay, System::exclusive("obey the player", hero::obey))
            .add_system(Stage::Gameplay, System::exclusive("gather gems", gems::gather))
            .add_system(Stage::Gameplay, System::exclusive("keep watch", guards::keep_watch))
            .add_system(Stage::Gameplay, System::exclusive("land blows", fight::land_blows))
            .add_system(Stage::Attach, System::exclusive("flicker", yard::flicker))
            .add_system(Stage::Attach, System::exclusive("show the HUD", hud::show));
        Ok(())
    })
}

fn set_dusk(game: &mut Context) {
    let sun = game.settings.get_mut::<SunSettings>();
    (sun.azimuth, sun.elevation) = (-0.9, 0.42);
    game.settings.get_mut::<SkySettings>().intensity = 0.6;
    game.settings.get_mut::<PostSettings>().exposure = 0.4;
    let shadows = game.settings.get_mut::<ShadowSettings>();
    (shadows.cascades, shadows.far) = (2, 34.0);
}

fn spawn(game: &mut Context) -> Result<()> {
    game.scenes.report_progress(0.0, "Raising the walls");
    yard::spawn(game)?;
    machines::spawn(game)?;
    gems::spawn(game)?;
    game.scenes.report_progress(0.6, "Waking the guards");
    let cast = cast::Cast::new()?;
    hero::spawn(game, &cast)?;
    guards::spawn(game, &cast)?;
    game.world.spawn((menu::Page::default(), fight::Impacts::new()?));
    sounds::start_music(game)
}

/// The one entity with a `T`.
fn find<T: bunraku::ecs::Component>(game: &Context) -> Result<Entity> {
    let found = game.world.query::<Entity>().with::<&T>().iter().next();
    found.ok_or_else(|| Error::other(format!("{} is gone", std::any::type_name::<T>())))
}
