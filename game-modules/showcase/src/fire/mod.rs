//! A burning katana, a campfire and a burning walker, at night.

mod campfire;
mod cast;

use crate::stage::{add_controls, spawn_camera};
use bunraku::{prelude::*, render::SkySettings};
use bunraku_fire::Fires;
use bunraku_landscape::{Landscape, MistSettings};

/// What the camera opens on. All else is left out of a close view.
#[derive(Clone, Copy, Default, PartialEq)]
enum Subject {
    #[default]
    All,
    Katana,
    Campfire,
    Walker,
}

struct Show {
    subject: Subject,
    swings: bool,
}

impl Section for Show {
    const NAME: &str = "show";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let subjects = &[
            ("all", Subject::All),
            ("katana", Subject::Katana),
            ("campfire", Subject::Campfire),
            ("walker", Subject::Walker),
        ];
        vec![
            Field::choice("subject", &mut self.subject, subjects)
                .about("What the scene opens with"),
            Field::toggle("swings", &mut self.swings).about("Whether the katana is swung"),
        ]
    }
}

pub(crate) fn scene() -> Scene {
    Scene::new("fire", "A burning katana, a campfire and a burning walker, at night", |app| {
        add_controls(app, Button::Space)?;
        app.add_module(Landscape)?.add_module(Fires)?;
        // A darker night, in which three fires do not drown the view in glowing mist.
        app.context.settings.get_mut::<SkySettings>().intensity = 0.5;
        app.context.settings.get_mut::<MistSettings>().glow = 0.4;
        app.context.settings.add(Show { subject: Subject::All, swings: true })?;
        app.add_system(Stage::Gameplay, System::exclusive("swing", cast::swing));
        app.add_system(Stage::Move, System::exclusive("walk", cast::walk));
        app.on_start(build);
        Ok(())
    })
}

fn build(game: &mut Context) -> Result<()> {
    let subject = game.settings.get::<Show>().subject;
    let shows = |it| subject == it || subject == Subject::All;
    if shows(Subject::Katana) {
        cast::swordsman(game)?;
    }
    if shows(Subject::Campfire) {
        campfire::build(game)?;
    }
    let walker = shows(Subject::Walker).then(|| cast::walker(game)).transpose()?;
    let (target, distance) = match subject {
        Subject::All => (Vec3::new(0.1, 1.15, -0.3), 6.4),
        Subject::Katana => (cast::SWORDSMAN + Vec3::new(-0.05, 1.3, 0.0), 4.6),
        Subject::Campfire => (campfire::PLACE + Vec3::Y * 0.65, 3.2),
        Subject::Walker => (Vec3::Y * 1.2, 5.2),
    };
    let mut camera = OrbitCamera::new(target, distance).with_angles(0.0, 0.16);
    camera.follows = walker.filter(|_| subject == Subject::Walker);
    spawn_camera(game, camera);
    Ok(())
}
