//! Visits to the set.

use super::{GEAR, catalogue, game_with, place_of};
use crate::{Studio, StudioSettings, Studios};
use bunraku::render::GradeSettings;
use bunraku::{InputEvent, prelude::*};
use bunraku_characters::Character;

/// The figure's skeleton, with a burning rod in its hand and a camera on it.
fn game() -> (App, Entity) {
    let (body, gear) =
        (bunraku_figure::postures().unwrap(), GEAR.replace("\"hand\"", "\"hand.r\""));
    let character = Character::auto(&body, 1).unwrap();
    let (mut app, hero) = game_with(Studios, body, catalogue(&gear).unwrap());
    app.context.world.insert_one(hero, character).unwrap();
    app.context.world.spawn(OrbitCamera::new(Vec3::Y, 4.0).following(hero).bundle());
    let stroll = move |game: &Context| {
        if let Ok(mut place) = game.world.get::<&mut Transform>(hero) {
            place.translation.z += 0.02;
        }
    };
    app.add_system(Stage::Move, System::new("stroll", stroll));
    (app, hero)
}

fn run(app: &mut App, ticks: u64) {
    app.advance_to_tick(app.ticks() + ticks).unwrap();
    app.update_frame().unwrap();
}

#[test]
fn after_a_visit_the_game_goes_on_as_if_there_had_been_none() {
    let [plain, visited] = [false, true].map(|visits| {
        let (mut app, hero) = game();
        app.context.clocks.set_scale(2.0);
        run(&mut app, 20);
        if visits {
            app.context.world.insert_one(hero, Studio::default()).unwrap();
            app.context.settings.set("studio.motion", "run").unwrap();
            app.context.settings.set("studio.spin", "1").unwrap();
            app.send_input(InputEvent::Wheel(3.0));
            run(&mut app, 30);
            assert!(place_of(&app, "rod").translation.y > 2000.0);
            app.context.clocks.set_paused(false);
            run(&mut app, 30);
            app.context.world.remove_one::<Studio>(hero).unwrap();
        }
        run(&mut app, 20);
        let hash = Vec::from_iter(app.state_hash().parts().filter(|it| it.0 != "clocks"));
        let game = &app.context;
        (hash, game.clocks.steps(), game.world.len(), game.viewpoint(), place_of(&app, "rod"))
    });
    assert_eq!(plain, visited);
}

#[test]
fn the_set_has_its_own_grade_and_plays_each_motion_while_the_game_stands_still() {
    let (mut app, hero) = game();
    app.context.world.insert_one(hero, Studio::default()).unwrap();
    app.context.settings.set("studio.saturation", "0.25").unwrap();
    for motion in ["walk", "run", "idle"] {
        app.context.settings.set("studio.motion", motion).unwrap();
        run(&mut app, 25);
        let mut wanted = ModelInstance::new(bunraku_figure::postures().unwrap());
        let mut parts = app.context.world.query_one::<(&Character, &ModelInstance)>(hero);
        let (character, body) = parts.get().unwrap();
        let clip = &body.model().clips()[body.model().clip_index(motion).unwrap()];
        let time = character.animator().phase(0) * clip.duration();
        wanted.sample(motion, time).unwrap();
        wanted.resolve();
        let foot = body.model().skeleton().find("foot.l").unwrap();
        let [shown, wanted] = [body, &wanted].map(|it| it.joint_transform(foot).unwrap());
        assert!(time > 0.3 && shown.abs_diff_eq(wanted, 1e-3), "{motion} at {time}");
    }
    let game = &app.context;
    assert_eq!(game.world.get::<&GradeSettings>(game.camera().unwrap()).unwrap().saturation, 0.25);
    assert_eq!((game.settings.get::<GradeSettings>().saturation, game.clocks.steps()), (1.0, 0));

    let settings = app.context.settings.get_mut::<StudioSettings>();
    (settings.motion, settings.spin) = (crate::Motion::Run, 1.0);
    run(&mut app, 30);
    let facing = app.context.world.get::<&Transform>(hero).unwrap().rotation;
    assert!(facing.abs_diff_eq(Quat::from_rotation_y(0.5), 1e-4), "{facing}");
    app.context.single_mut::<Studio>().unwrap().is_still = true;
    let held = [(); 2].map(|()| {
        run(&mut app, 7);
        (place_of(&app, "rod"), app.context.single::<PointLight>().unwrap().intensity)
    });
    assert!(held[0].0 == held[1].0 && held[0].1 != held[1].1, "the fire must burn on: {held:?}");

    app.context.world.despawn(hero).unwrap();
    run(&mut app, 1);
    assert!(app.context.world.len() == 1 && !app.context.clocks.is_paused());
}

#[test]
fn flames_come_back_with_the_body_to_a_game_that_is_paused() {
    let (mut app, hero) = game();
    run(&mut app, 1);
    app.context.clocks.set_paused(true);
    let [after_idle, after_run] = ["idle", "run"].map(|motion| {
        app.context.settings.set("studio.motion", motion).unwrap();
        app.context.world.insert_one(hero, Studio::default()).unwrap();
        run(&mut app, 20);
        app.context.world.remove_one::<Studio>(hero).unwrap();
        run(&mut app, 1);
        // The fire's lamp stands among the flames, and trails them as they move.
        let lamps = app.context.world.query_mut::<&Transform>().with::<&PointLight>();
        lamps.into_iter().next().unwrap().translation
    });
    assert!(after_idle.abs_diff_eq(after_run, 1e-5), "{after_idle} and {after_run}");
}
