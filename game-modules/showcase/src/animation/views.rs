//! What the camera watches.

use crate::stage::{aim_camera, spawn_camera};
use bunraku::prelude::*;

#[derive(Clone, Copy, Default, PartialEq)]
enum View {
    #[default]
    Player,
    Course,
    Runner,
    Swimmer,
    Combat,
    Activity,
    Mount,
    Flight,
}

const VIEWS: &[(&str, View)] = &[
    ("player", View::Player),
    ("course", View::Course),
    ("runner", View::Runner),
    ("swimmer", View::Swimmer),
    ("combat", View::Combat),
    ("activity", View::Activity),
    ("mount", View::Mount),
    ("flight", View::Flight),
];

#[derive(Default)]
pub(super) struct ViewSettings {
    view: View,
}

impl Section for ViewSettings {
    const NAME: &str = "animation";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![Field::choice("view", &mut self.view, VIEWS).about("What the camera watches")]
    }
}

/// The entities that a view can follow.
#[derive(Clone, Copy)]
pub(super) struct Subjects {
    pub player: Entity,
    pub runner: Entity,
    pub swimmer: Entity,
    pub horse: Entity,
    pub flier: Entity,
}

impl Subjects {
    fn orbit(self, view: View) -> OrbitCamera {
        let on = |entity, height, distance| {
            OrbitCamera::new(Vec3::Y * height, distance).following(entity)
        };
        let at = |x, z, distance| OrbitCamera::new(Vec3::new(x, 0.9, z), distance);
        match view {
            View::Player => on(self.player, 1.5, 9.0).with_angles(0.0, 0.2),
            View::Course => at(0.0, -3.0, 23.0).with_angles(0.25, 0.36),
            View::Runner => on(self.runner, 0.8, 5.5).with_angles(1.0, 0.2),
            View::Swimmer => on(self.swimmer, 1.2, 5.5).with_angles(0.3, 0.55),
            View::Combat => at(-5.0, 2.0, 6.0).with_angles(0.15, 0.15),
            View::Activity => at(5.0, 1.8, 5.5).with_angles(0.0, 0.15),
            View::Mount => on(self.horse, 1.3, 7.5).with_angles(1.1, 0.15),
            View::Flight => on(self.flier, 1.4, 9.0).with_angles(0.5, 0.3),
        }
    }
}

/// On the camera: the view that it is aimed for.
struct Shown(View);

pub(super) fn spawn(game: &mut Context, subjects: Subjects) {
    let view = game.settings.get::<ViewSettings>().view;
    let camera = spawn_camera(game, subjects.orbit(view));
    game.world.insert(camera, (subjects, Shown(view))).ok();
}

pub(super) fn change(game: &mut Context) -> Result<()> {
    if game.input.was_pressed(Button::Tab) {
        let view = &mut game.settings.get_mut::<ViewSettings>().view;
        *view = VIEWS[(*view as usize + 1) % VIEWS.len()].1;
    }
    let view = game.settings.get::<ViewSettings>().view;
    let cameras = game.world.query_mut::<(&mut OrbitCamera, &Subjects, &mut Shown)>();
    for (orbit, subjects, shown) in cameras {
        if std::mem::replace(&mut shown.0, view) != view {
            *orbit = aim_camera(&game.settings, subjects.orbit(view));
        }
    }
    Ok(())
}
