//! The editor as a whole: what it takes from the game, and what it leaves alone.

use crate::{
    Editor,
    harness::{Harness, tap},
};
use bunraku::{InputEvent, InputScript, prelude::*, render::PostSettings};
use std::sync::mpsc::{Receiver, channel};

/// A game that tells each press and turn of the wheel that it sees, and all that is typed.
fn listener() -> (Harness, Receiver<String>) {
    let (mut app, (sender, heard)) = (App::new(), channel());
    let listen = System::new("listen", move |game| {
        let presses = game.input.pressed().map(|button| button.name().to_owned());
        let typed = game.input.typed().chars().map(String::from);
        presses.chain(typed).for_each(|name| sender.send(name).unwrap());
    });
    app.add_system(Stage::Input, listen);
    (Harness::new(app), heard)
}

pub(crate) fn exposure(harness: &mut Harness) -> f32 {
    harness.game().settings.get::<PostSettings>().exposure
}

#[test]
fn the_game_gets_only_what_the_editor_leaves() {
    let (mut h, heard) = listener();
    let heard = || heard.try_iter().collect::<Vec<_>>().join(" ");
    let (on_panel, on_picture) = (egui::pos2(200.0, 700.0), egui::pos2(900.0, 400.0));
    h.click_at(on_panel);
    assert_eq!(heard(), "MouseLeft");

    h.key(Button::F1);
    h.drag(on_panel, on_picture);
    h.scroll(on_panel, 1.0);
    assert_eq!(heard(), "");
    h.drag(on_picture, on_panel);
    h.scroll(on_picture, 1.0);
    h.key(Button::W);
    h.key(Button::Tab);
    assert_eq!(heard(), "MouseLeft WheelUp W Tab");

    h.send([InputEvent::Press(Button::D)]);
    h.click("Search");
    h.send([InputEvent::Press(Button::W), InputEvent::Text('w'), InputEvent::Release(Button::D)]);
    assert!(!h.game().input.is_held(Button::W) && !h.game().input.is_held(Button::D));
    h.key(Button::Escape);
    assert_eq!((heard().as_str(), h.value("Search").as_str()), ("D", "w"));
    h.key(Button::Escape);
    assert_eq!(heard(), "Escape");

    h.click("Search");
    h.key(Button::F1);
    h.send([InputEvent::Press(Button::S), InputEvent::Text('s')]);
    assert_eq!(heard(), "S s");
    assert!(!h.has("Search"));
}

#[test]
fn a_tick_may_bring_a_whole_visit() {
    let mut h = Harness::new(App::new());
    h.open("settings");
    h.enter("Search", "post.exposure");
    let (slider, console) = (h.rect("post.exposure"), h.rect("Console").center());
    h.key(Button::F1);

    let [press, release] = tap(Button::MouseLeft);
    let mut events = tap(Button::F1).to_vec();
    events.extend([h.cursor(slider.center()), press, h.cursor(egui::pos2(900.0, 9.0)), release]);
    events.extend([h.cursor(console), press, release]);
    events.extend("speed 22".chars().map(InputEvent::Text));
    events.extend(tap(Button::Backspace).into_iter().chain(tap(Button::Enter)));
    h.send(events);
    assert_eq!((exposure(&mut h), h.game().clocks.scale()), (16.0, 2.0));
}

#[test]
fn a_script_works_it_with_no_frames() {
    let (mut app, mut script) = (App::new(), InputScript::default());
    script.push(0.1, InputEvent::Press(Button::F1));
    for letter in "post.exposure 2".chars() {
        script.push(0.2, InputEvent::Text(letter));
    }
    script.push(0.3, InputEvent::Press(Button::Enter));
    app.add_module(Editor).unwrap().set_input_script(script);
    app.context.settings.set("editor.panel", "console").unwrap();
    app.advance(0.5).unwrap();
    assert_eq!(app.context.settings.get::<PostSettings>().exposure, 2.0);
}

#[test]
#[cfg(not(target_os = "macos"))]
fn shortcuts_follow_the_layout_and_keys_repeat() {
    let mut h = Harness::new(App::new());
    h.open("settings");
    h.click("Search");
    h.type_text("größe");
    h.send([InputEvent::Press(Button::Backspace), InputEvent::Repeat(Button::Backspace)]);
    // On a French keyboard, A is where Q is elsewhere.
    let ([down, up], [q_down, q_up]) = (tap(Button::LeftControl), tap(Button::Q));
    h.send([down, q_down, InputEvent::Text('a'), q_up, up]);
    h.chord(Button::LeftControl, Button::X);
    assert_eq!((h.clipboard().as_str(), h.value("Search").as_str()), ("grö", ""));
    (0..2).for_each(|_| h.chord(Button::LeftControl, Button::V));
    assert_eq!(h.value("Search"), "grögrö");
}

fn meadow() -> Scene {
    Scene::new("meadow", "", |app| {
        app.context.world.spawn((Transform::IDENTITY,));
        app.on_start(|game| {
            game.world.spawn(OrbitCamera::new(Vec3::Y, 5.0).bundle());
            Ok(())
        });
        Ok(())
    })
}

#[test]
fn it_changes_no_state_and_lasts_into_scenes_that_do_not_add_it() {
    let mut plain = meadow().app(0).unwrap();
    let mut h = Harness::new(meadow().with_module(Editor).app(0).unwrap());
    h.open("settings");
    h.enter("Search", "post.exposure");
    h.enter("post.exposure value", "1.5");
    plain.advance_to_tick(h.app().ticks()).unwrap();
    assert_eq!(h.app().state_hash(), plain.state_hash());

    h.game().saves.save("here");
    h.game().scenes.switch_to(Scene::new("other", "", |_| Ok(())));
    h.frames(2);
    assert_eq!(h.game().scenes.current().unwrap().name(), "other");
    assert_eq!(h.value("post.exposure value"), "1.5");
    h.game().saves.load("here");
    h.frames(2);
    assert_eq!(h.game().scenes.current().unwrap().name(), "meadow");
    h.click("reset post.exposure");
    assert_eq!(exposure(&mut h), 0.0);
}

#[test]
fn a_slider_changes_the_next_picture_of_a_paused_game_and_builds_nothing() {
    const SIZE: [u32; 2] = [640, 240];
    let mut h = Harness::drawn(meadow().app(0).unwrap(), SIZE, 1.0);
    let pixel = |picture: &bunraku::assets::Image, x: u32, y: u32| {
        <[u8; 4]>::try_from(&picture.pixels()[((y * SIZE[0] + x) * 4) as usize..][..4]).unwrap()
    };
    let has_pass = |h: &mut Harness| {
        h.headless().finish().unwrap().passes.iter().any(|pass| pass.name == "editor")
    };
    for (key, value) in
        [("sky.kind", "uniform"), ("sky.color", "0.1,0.1,0.1"), ("post.tone_curve", "linear")]
    {
        h.game().settings.set(key, value).unwrap();
    }
    let closed = h.picture();
    assert!(!has_pass(&mut h));
    let pipelines = h.headless().device().usage().pipelines;

    h.key(Button::F1);
    h.click("Pause game");
    h.enter("Search", "post.exposure");
    let open = h.picture();
    assert!(has_pass(&mut h) && h.game().clocks.is_paused());
    assert_eq!(pixel(&open, 600, 200), pixel(&closed, 600, 200));
    assert_eq!(pixel(&open, 4, 230), crate::theme::PANEL.to_array());

    let knob = h.rect("post.exposure").center();
    h.send([h.cursor(knob), InputEvent::Press(Button::MouseLeft)]);
    h.send([h.cursor(knob + egui::vec2(7.0, 0.0))]);
    let stops = exposure(&mut h);
    let wanted = 255.0 * (1.055 * (0.1 * stops.exp2()).powf(1.0 / 2.4) - 0.055);
    let seen = pixel(&h.picture(), 600, 200)[1];
    assert!(stops > 1.0 && (f32::from(seen) - wanted).abs() < 2.0, "{stops}: {seen}, {wanted}");
    assert_eq!(h.headless().device().usage().pipelines, pipelines);

    // The next scene has a new graph, which needs the glyphs again.
    h.send([InputEvent::Release(Button::MouseLeft), h.cursor(egui::pos2(600.0, 200.0))]);
    let bar =
        |picture: bunraku::assets::Image| picture.pixels()[..SIZE[0] as usize * 4 * 30].to_vec();
    h.game().clocks.set_paused(false);
    let before = bar(h.picture());
    h.game().scenes.restart().unwrap();
    h.frames(2);
    assert!(bar(h.picture()) == before);
}
