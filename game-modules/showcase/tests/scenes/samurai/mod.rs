//! The scene `samurai`, played by keys, a mouse and a gamepad.

mod abilities;
mod commands;
mod controls;
mod endurance;
mod gear;
mod live;
mod rings;

use bunraku::{InputEvent, prelude::*};
use bunraku_combat::FoeRing;

/// Takes `KEY=VALUE` pairs between spaces.
fn stage(settings: &str) -> App {
    let scenes = bunraku_showcase::scenes();
    let mut app = scenes.iter().find(|scene| scene.name() == "samurai").unwrap().app(0).unwrap();
    for (key, value) in settings.split_whitespace().map(|it| it.split_once('=').unwrap()) {
        app.context.settings.set(key, value).unwrap();
    }
    app
}

fn hold(app: &mut App, button: Button, seconds: f64) {
    app.send_input(InputEvent::Press(button));
    app.advance(seconds).unwrap();
    app.send_input(InputEvent::Release(button));
}

fn tap(app: &mut App, button: Button) {
    hold(app, button, 1.0 / 60.0);
    app.advance(1.0 / 60.0).unwrap();
}

fn hero(game: &Context) -> Entity {
    game.world.query::<Entity>().with::<&FoeRing>().iter().next().unwrap()
}

/// Each entity's place in the picture, and then that of each of its joints. The camera is left out.
fn places(game: &Context) -> Vec<Vec3> {
    let mut drawn =
        game.world.query::<(&GlobalTransform, Option<&ModelInstance>)>().without::<&Camera>();
    let mut places = Vec::new();
    for (place, model) in &mut drawn {
        let joints = (0..).map_while(|joint| model?.joint_transform(joint));
        let own = std::iter::once(Vec3::ZERO).chain(joints.map(|it| it.translation.into()));
        places.extend(own.map(|it| place.affine().transform_point3(it.as_dvec3()).as_vec3()));
    }
    places
}

/// Starting the scene takes most of the time, so these checks share one game.
#[test]
fn the_stage_answers_to_its_controls() {
    let mut app = stage("samurai.farthest=6 samurai.foes=0");
    app.advance(0.1).unwrap();
    controls::planted_feet_stay_put_at_every_pace(&mut app);
    controls::the_camera_stays_above_the_ground(&mut app);
    controls::a_gamepad_does_what_the_keys_do(&mut app);
    abilities::a_flight_gives_the_camera_back_as_it_was_even_at_its_limits(&mut app);
    abilities::an_attack_takes_the_arms_from_a_gesture(&mut app);
    app.context.settings.set("samurai.foes", "9").unwrap();
    rings::a_ring_shows_under_exactly_those_whom_a_press_would_hit(&mut app);
    gear::a_visit_to_the_studio_leaves_all_as_it_was(&mut app);
    controls::a_pause_freezes_all_but_the_camera(&mut app);
    controls::a_level_of_quality_yields_to_what_the_player_set(&mut app);
}
