use crate::{
    Action, App, Button, DisplaySettings, Error, InputEvent, InputScript, Scene, Stage, System,
    render::{ShadowSettings, SunSettings},
};
use std::{
    sync::{Arc, Barrier},
    thread,
};

/// The coins that a scene was entered with, and its steps.
struct Visit(u32, u64);

/// Enter leads to `next`, with one more coin.
fn room(name: &str, next: impl Fn() -> Scene + Clone + Send + Sync + 'static) -> Scene {
    Scene::new(name, "", move |app| {
        let (coins, next) = (app.context.scenes.carried()?.unwrap_or(0), next.clone());
        app.context.world.spawn((Visit(coins, 0),));
        app.add_actions([Action::button("leave", [Button::Enter])])?;
        let walk = System::exclusive("walk", move |game| {
            game.single_mut::<Visit>()?.1 += 1;
            match game.input.was_pressed("leave") {
                true => game.scenes.switch_carrying(next(), &(coins + 1)),
                false => Ok(()),
            }
        });
        app.add_system(Stage::Gameplay, walk);
        Ok(())
    })
}

fn hall() -> Scene {
    room("hall", cellar)
}

fn cellar() -> Scene {
    room("cellar", hall)
}

fn whereabouts(app: &App) -> (&str, u32, u64) {
    let visit = app.context.single::<Visit>().unwrap();
    (app.context.scenes.current().unwrap().name(), visit.0, visit.1)
}

fn leaving_at(times: &[f64], button: Button) -> InputScript {
    let mut script = InputScript::default();
    for time in times {
        script.push(*time, InputEvent::Press(button)).push(time + 0.1, InputEvent::Release(button));
    }
    script
}

#[test]
fn a_script_plays_through_scenes_alike_at_any_frame_rate() {
    for rate in [1, 23, 60, 144] {
        let mut app = hall().replay(leaving_at(&[0.5, 1.0, 1.5], Button::Enter), None).unwrap();
        for _ in 0..2 * rate {
            app.advance(1.0 / f64::from(rate)).unwrap();
            app.update_frame().unwrap();
            assert!(app.context.clocks.delta() >= 0.0);
        }
        assert_eq!((whereabouts(&app), app.ticks()), (("cellar", 3, 29), 120));
    }
}

#[test]
fn the_players_choices_go_along_and_the_scenes_own_do_not() {
    let mut app = hall().replay(leaving_at(&[0.1, 0.3], Button::J), None).unwrap();
    app.context.input.bindings_mut().bind("leave", Button::J).unwrap();
    let settings = &mut app.context.settings;
    settings.set("shadows.far", "33").unwrap();
    settings.get_mut::<DisplaySettings>().vsync = false;
    settings.get_mut::<SunSettings>().intensity = 0.0;
    app.advance(0.5).unwrap();

    let settings = &app.context.settings;
    assert_eq!(whereabouts(&app).1, 2);
    assert_eq!(settings.get::<ShadowSettings>().far, 33.0);
    assert!(!settings.get::<DisplaySettings>().vsync);
    assert_eq!(settings.get::<SunSettings>(), &SunSettings::default());
}

#[test]
fn a_save_leads_back_to_its_scene_with_what_was_carried_there() {
    let mut app = hall().replay(leaving_at(&[0.0], Button::Enter), None).unwrap();
    app.advance(0.5).unwrap();
    let path = app.context.user_folder().unwrap().join("a.toml");
    app.save(&path).unwrap();

    let mut other = hall().app(0).unwrap();
    assert!(other.load(&path).unwrap_err().to_string().contains("`App::add_scene`"));
    other.add_scene(cellar()).load(&path).unwrap();
    assert_eq!(whereabouts(&other), ("cellar", 1, 0));
}

#[test]
fn in_a_window_frames_go_on_and_ticks_wait_while_another_thread_loads() {
    let (gate, main) = (Arc::new(Barrier::new(2)), thread::current().id());
    let slow = Scene::new("slow", "", {
        let gate = Arc::clone(&gate);
        move |app| {
            let gate = Arc::clone(&gate);
            app.on_start(move |game| {
                assert_ne!(thread::current().id(), main);
                game.scenes.report_progress(0.6, "baking");
                (0..2).for_each(|_| _ = gate.wait());
                Ok(())
            });
            let watch = System::new("watch", |game| assert!(!game.input.was_pressed(Button::X)));
            app.add_system(Stage::Input, watch);
            Ok(())
        }
    });
    let script = leaving_at(&[0.0], Button::Enter);
    let mut app = room("hall", move || slow.clone()).replay(script, None).unwrap();
    app.context.has_window = true;
    app.advance_to_tick(1).unwrap();
    gate.wait();
    for event in
        [InputEvent::Press(Button::X), InputEvent::Release(Button::X), InputEvent::Press(Button::W)]
    {
        app.send_input(event);
        app.advance(0.25).unwrap();
        app.update_frame().unwrap();
    }
    let progress = app.context.scenes.loading().unwrap();
    assert_eq!((&*progress.scene, progress.fraction, &*progress.note), ("slow", 0.6, "baking"));
    assert_eq!((whereabouts(&app), app.ticks()), (("hall", 0, 1), 1));

    gate.wait();
    while app.context.scenes.loading().is_some() {
        app.advance_to_tick(2).unwrap();
        thread::yield_now();
    }
    assert_eq!((app.ticks(), app.context.clocks.ticks()), (2, 1));
    assert!(app.context.input.is_held(Button::W) && app.context.has_window());
}

#[test]
fn a_curtain_shows_the_first_scenes_start_and_then_gives_way_at_tick_0() {
    let mut app = hall().replay(leaving_at(&[0.5], Button::Enter), None).unwrap();
    let gate = Arc::new(Barrier::new(2));
    let loader = Arc::clone(&gate);
    app.show_while_starting(cellar()).on_start(move |game| {
        game.scenes.report_progress(0.3, "baking");
        (0..2).for_each(|_| _ = loader.wait());
        Ok(())
    });
    app.context.has_window = true;
    app.context.settings.set("display.fullscreen", "true").unwrap();
    let mut app = app.start_behind_curtain().unwrap();
    gate.wait();
    app.advance(0.25).unwrap();
    let progress = app.context.scenes.loading().unwrap();
    assert_eq!((&*progress.scene, progress.fraction, &*progress.note), ("hall", 0.3, "baking"));
    assert_eq!((whereabouts(&app), app.ticks()), (("cellar", 0, 0), 0));
    assert!(app.context.settings.get::<DisplaySettings>().fullscreen);

    gate.wait();
    while app.ticks() < 31 {
        app.advance_to_tick(31).unwrap();
        thread::yield_now();
    }
    assert_eq!(whereabouts(&app), ("hall", 0, 31));
    assert_eq!(app.context.scenes.loading().unwrap().scene, "cellar");
}

#[test]
fn a_scene_that_cannot_start_ends_the_game_with_its_error() {
    let broken = || Scene::new("broken", "", |_| Err(Error::other("no floor")));
    let mut app = room("hall", broken).replay(leaving_at(&[0.0], Button::Enter), None).unwrap();
    app.advance_to_tick(1).unwrap();
    assert_eq!(app.context.scenes.loading().unwrap().fraction, 0.0);
    assert_eq!(app.advance_to_tick(2).unwrap_err().to_string(), "no floor");
}
