//! Two hosts that march down into a valley, clash and fall.

mod banner;
mod battle;
mod cast;
pub(crate) mod dye;
mod flight;
mod formation;
mod host;
mod prop;
mod valley;

use crate::stage::pause_and_quit;
use battle::Battle;
use bunraku::{
    prelude::*,
    render::{PostSettings, ShadowSettings, SunSettings},
};
use bunraku_crowd::{Crowd, Crowds};
use cast::Cast;
use formation::Formation;

struct ArmySettings {
    count: u32,
    cast: Cast,
    flight_start: f32,
}

impl Default for ArmySettings {
    fn default() -> Self {
        Self { count: 100_000, cast: Cast::Auto, flight_start: 0.0 }
    }
}

impl Section for ArmySettings {
    const NAME: &str = "crowd";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::integer("count", &mut self.count, 1..=2 * Crowd::MAX_MEMBERS as u32)
                .about("The soldiers of both hosts together"),
            Field::choice("cast", &mut self.cast, Cast::CHOICES)
                .about("Who fights; auto is KayKit's knights and skeletons where they are present"),
            Field::number("flight_start", &mut self.flight_start, -600.0..=flight::SECONDS)
                .unit("seconds")
                .about("Where in its flight the camera starts: 0 is a face, 34 the whole field"),
        ]
    }
}

pub(crate) fn scene() -> Scene {
    Scene::new("army", "Two hosts, 100,000 strong together, that march, clash and fall", |app| {
        let sun = app.context.settings.get_mut::<SunSettings>();
        (sun.azimuth, sun.elevation, sun.intensity) = (-0.85, 0.42, 4.6);
        app.context.settings.get_mut::<PostSettings>().exposure = 0.2;
        let shadows = app.context.settings.get_mut::<ShadowSettings>();
        (shadows.cascades, shadows.size) = (3, 1024);
        app.add_module(Crowds)?
            .add_settings::<ArmySettings>()?
            .add_system(
                Stage::Input,
                System::exclusive("pause and quit", |game| pause_and_quit(game, Button::Space)),
            )
            .add_system(Stage::Input, System::exclusive("take the camera", flight::hand_over))
            .add_system(Stage::Gameplay, System::exclusive("fight", battle::fight))
            .add_system(Stage::Move, System::exclusive("fly the camera", flight::fly))
            .on_start(spawn);
        Ok(())
    })
}

fn spawn(game: &mut Context) -> Result<()> {
    let ArmySettings { count, cast, flight_start } = *game.settings.get::<ArmySettings>();
    let formation = Formation::new(count as usize);
    let reach = formation.reach();
    valley::spawn(game, reach)?;
    let battle = Battle::muster(game, formation, cast.troops()?)?;
    flight::spawn(game, battle.hero(), reach, flight_start);
    game.world.spawn((battle,));
    flight::fly(game)
}
