//! A course with slopes, stairs and a pool; a player; and NPCs that show each state machine.

mod cast;
mod course;
mod order;
mod player;
mod riders;
mod routine;
mod scripts;
mod views;

use crate::stage::add_backdrop;
use bunraku::prelude::*;
use bunraku_characters::Characters;
use cast::Cast;

pub(crate) fn scene() -> Scene {
    let about = "A course to run (WASD, Space, F; Tab changes the view), and NPCs in every state";
    Scene::new("animation", about, |app| {
        add_backdrop(app, Button::P)?;
        app.add_module(Characters)?;
        app.add_settings::<views::ViewSettings>()?
            .add_system(Stage::Input, System::exclusive("change the view", views::change))
            .add_system(Stage::Gameplay, System::exclusive("obey the player", player::obey))
            .add_system(Stage::Gameplay, System::exclusive("follow routines", routine::follow))
            .add_system(Stage::Gameplay, course::water_system())
            .add_system(Stage::Move, riders::flight_system())
            .on_start(spawn);
        Ok(())
    })
}

fn spawn(game: &mut Context) -> Result<()> {
    course::build(game)?;
    let cast = Cast::new()?;
    let player = player::spawn(game, &cast)?;
    let mut perform = |script| cast.perform(game, script);
    let (runner, swimmer) = (perform(&scripts::RUNNER)?, perform(&scripts::SWIMMER)?);
    let (fighter, victim) = (perform(&scripts::FIGHTER)?, perform(&scripts::VICTIM)?);
    let (idler, dancer) = (perform(&scripts::IDLER)?, perform(&scripts::DANCER)?);
    perform(&scripts::SCOUT)?;
    for (watcher, watched) in [(fighter, victim), (dancer, idler)] {
        cast.watch(game, watcher, watched)?;
    }
    let (horse, flier) = riders::spawn(game, &cast)?;
    views::spawn(game, views::Subjects { player, runner, swimmer, horse, flier });
    Ok(())
}
