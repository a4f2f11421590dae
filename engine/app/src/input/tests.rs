use super::*;
use crate::{App, DisplaySettings, Random, Scene, Stage, System};
use Button::*;
use InputEvent::{Press, Release};
use bunraku_anim::Transform;
use std::{fs, path::Path};

fn actions() -> [Action; 5] {
    [
        Action::button("jump", [Space, PadSouth]),
        Action::button("use", [E, RightTrigger]),
        Action::axis("zoom").with_pair(Q, Z),
        Action::axis_2d("move").with_wasd().with_left_stick(),
        Action::button("accept", [Space]).in_group("menu"),
    ]
}

fn input() -> Input {
    let mut app = App::new();
    app.add_actions(actions()).unwrap();
    app.context.input
}

/// Begins a new tick with these events.
fn after<const COUNT: usize>(input: &mut Input, events: [InputEvent; COUNT]) -> &mut Input {
    input.forget(Phase::Tick);
    events.into_iter().for_each(|event| input.apply(event));
    input
}

fn edges(input: &Input, action: &str) -> [bool; 3] {
    [input.was_pressed(action), input.is_held(action), input.was_released(action)]
}

#[test]
fn an_action_goes_down_with_its_first_button_and_up_with_its_last() {
    let it = &mut input();
    assert_eq!(edges(after(it, [Press(Space)]), "jump"), [true, true, false]);
    assert_eq!(edges(after(it, [Press(PadSouth), Release(Space)]), "jump"), [false, true, false]);
    assert!(it.uses_gamepad());
    assert_eq!(edges(after(it, [Release(PadSouth)]), "jump"), [false, false, true]);
    assert_eq!(edges(after(it, [Press(Space), Release(Space)]), "jump"), [true, false, true]);

    after(it, [Press(W), Press(A), Press(Q)]);
    assert!(it.axis_2d("move").abs_diff_eq(Vec2::new(-1.0, 1.0) / 2f32.sqrt(), 1e-6));
    assert_eq!(
        (it.axis("zoom"), it.is_held("move.up"), it.is_held("move.down")),
        (-1.0, true, false)
    );
    assert_eq!(after(it, [Press(Z)]).axis("zoom"), 0.0);
}

#[test]
fn the_dead_zone_is_round_and_keeps_the_direction() {
    let (it, mut random) = (&mut input(), Random::new(2));
    for _ in 0..500 {
        let raw = Vec2::new(random.between(-1.0..1.0), random.between(-1.0..1.0))
            * random.between(0.0..1.0);
        let length = raw.as_dvec2().length();
        let wanted = raw.as_dvec2() / length * ((length - 0.15) / 0.85).clamp(0.0, 1.0);
        after(it, [InputEvent::LeftStick(raw), InputEvent::RightStick(-raw)]);
        for got in [it.left_stick(), it.axis_2d("move"), -it.right_stick()] {
            assert!(got.as_dvec2().abs_diff_eq(wanted, 1e-6), "{raw} gave {got}");
        }
    }
}

#[test]
fn a_trembling_trigger_is_one_press() {
    let it = &mut input();
    let presses = [0.04, 0.6, 0.45, 0.6, 0.2, 0.6]
        .map(|pull| after(it, [InputEvent::RightTrigger(pull)]).was_pressed("use"));
    assert_eq!(presses, [false, true, false, false, false, true]);
    assert!((it.amount("use") - 0.55 / 0.95).abs() < 1e-6);
}

#[test]
fn losing_the_focus_releases_everything() {
    let it = &mut input();
    after(it, [Press(Space), InputEvent::LeftStick(Vec2::Y), InputEvent::Action("use", Vec2::X)]);
    assert!(it.is_held("use") && !it.lost_focus());
    after(it, [InputEvent::FocusLost]);
    for action in ["jump", "move", "use"] {
        assert_eq!((edges(it, action), it.amount(action)), ([false, false, true], 0.0));
    }
    assert!(it.lost_focus() && it.was_released(Space) && it.was_released(LeftStickUp));
}

#[test]
fn a_claimed_button_is_hidden_from_all_stages_until_it_is_up() {
    let it = &mut input();
    after(it, [Press(Space), Press(E), InputEvent::Wheel(1.0)]).claim(Space);
    it.claim_wheel();
    it.enter(Phase::Step);
    assert_eq!((edges(it, "jump"), edges(it, "use")), ([false; 3], [true, true, false]));
    assert_eq!((it.pressed().collect::<Vec<_>>(), it.wheel()), (vec![E], 0.0));
    assert!(it.is_claimed(Space));
    it.enter(Phase::Tick);
    assert_eq!(edges(after(it, [Release(Space)]), "jump"), [false; 3]);
    assert_eq!(edges(after(it, [Press(Space)]), "jump"), [true, true, false]);
}

#[test]
fn a_captured_press_rebinds_swaps_and_does_nothing_else() {
    let it = &mut input();
    it.capture("jump").unwrap();
    after(it, [Press(E)]);
    assert_eq!(
        (edges(it, "jump"), edges(it, "use"), it.was_pressed(E)),
        ([false; 3], [false; 3], false)
    );
    assert_eq!(
        it.take_captured(),
        Some(Rebound { control: "jump", button: E, taken_from: Some("use") })
    );
    let buttons =
        |it: &Input| ["jump", "use", "accept"].map(|name| it.bindings().buttons(name).to_vec());
    assert_eq!(buttons(it), [vec![E, PadSouth], vec![Space, RightTrigger], vec![Space]]);
    assert!(after(it, [Release(E), Press(E)]).was_pressed("jump"));

    it.capture("jump").unwrap();
    assert!(!after(it, [Press(Escape)]).was_pressed(Escape));
    assert_eq!((it.capturing(), it.take_captured()), (None, None));
    it.capture("jump").unwrap();
    after(it, [InputEvent::RightStick(Vec2::X * 0.3), InputEvent::RightStick(Vec2::Y)]);
    assert_eq!(it.bindings().buttons("jump"), [E, RightStickUp]);

    it.bindings_mut().reset("jump").unwrap();
    assert_eq!(buttons(it), buttons(&input()));
    it.bindings_mut().set("use", &[W, W]).unwrap();
    assert_eq!(it.bindings().conflicts(), [(W, "use", "move.up")]);
    assert!(it.capture("jmup").unwrap_err().to_string().contains("did you mean \"jump\""));
}

#[test]
fn wrong_actions_are_refused() {
    for action in [Action::button("jump", []), Action::axis("a").with_wasd(), Action::axis("a.b")] {
        assert!(App::new().add_actions(actions()).unwrap().add_actions([action]).is_err());
    }
    let mut app = App::new();
    app.send_input(InputEvent::Action("jump", Vec2::X));
    assert!(app.advance(1.0).unwrap_err().to_string().contains("no action \"jump\""));
}

/// Its state depends on the actions, the picture, and a rebinding that F1 starts.
fn scene() -> Scene {
    Scene::new("walk", "", |app| {
        let walker = app.context.world.spawn((Transform::IDENTITY,));
        let walk = System::exclusive("walk", move |game| {
            if game.input.was_pressed(F1) {
                game.input.capture("jump")?;
            }
            let input = &game.input;
            let jump =
                f32::from(input.was_pressed("jump")) + input.amount("use") + input.axis("zoom");
            let motion =
                input.axis_2d("move") + input.picture_size().as_vec2() * input.display_scale();
            let place = &mut game.world.get::<&mut Transform>(walker).unwrap().translation;
            *place = *place * 0.999 + motion.extend(jump);
            Ok(())
        });
        app.add_actions(actions())?.add_system(Stage::Gameplay, walk);
        Ok(())
    })
}

fn in_folder(folder: &Path) -> App {
    let mut app = scene().app(0).unwrap();
    app.set_user_folder(folder);
    app
}

#[test]
fn any_bindings_come_back_from_their_file() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Random::new(4));
    let mut app = in_folder(folder.path());
    for round in 0..200 {
        let bindings = app.context.input.bindings_mut();
        let control = bindings.controls().nth(random.below(9)).unwrap();
        let button = [Space, E, W, Q, J, PadSouth, LeftStickUp][random.below(7)];
        match random.below(if round < 100 { 7 } else { 9 }) {
            0..5 => drop(bindings.bind(control, button).unwrap()),
            5 | 6 => bindings.reset(control).unwrap(),
            7 => bindings.set(control, &[button][..random.below(2)]).unwrap(),
            _ => bindings.reset_all(),
        }
        assert!(round >= 100 || bindings.conflicts().is_empty());
        let table = bindings.table(|_| true);
        app.context.save_bindings().unwrap();
        assert_eq!(
            app.context.input.bindings.for_next_scene().choices(),
            app.context.input.bindings.choices()
        );
        app = in_folder(folder.path());
        assert_eq!(app.context.input.bindings.table(|_| true), table);
    }
}

#[test]
fn an_older_file_keeps_its_choices_and_its_unknown_actions() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bindings.toml");
    fs::write(&path, "version = 1\n[bindings]\njump = 'e'\nmove.up = ['Up']\nswim = ['K']\n")
        .unwrap();
    let mut app = in_folder(folder.path());
    let buttons =
        ["jump", "use", "move.up", "move.down"].map(|it| app.context.input.bindings.buttons(it));
    assert_eq!(buttons, [&[E][..], &[RightTrigger], &[Up], &[S, LeftStickDown]]);
    app.context.save_bindings().unwrap();
    assert!(fs::read_to_string(&path).unwrap().contains("\"swim\" = [\"K\"]"));
}

#[test]
fn damaged_bindings_and_settings_give_the_defaults_and_are_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bindings.toml");
    for (text, wanted) in [
        (
            "version = 1\n[bindings]\nuse = ['J']\njump = ['Spcae']",
            "line 4: \"Spcae\" is no button",
        ),
        ("version = 1\n[bindings]\njump = ['J'", "line 3"),
        ("version = 1\n[bindings]\njump = 3", "a list of buttons"),
        ("version = 2\n", "update the engine"),
        ("", "no version"),
    ] {
        fs::write(&path, text).unwrap();
        let mut app = in_folder(folder.path());
        assert!(app.context.input.bindings.choices().is_empty());
        let problem = app.context.input.bindings.file_problem().unwrap().to_owned();
        let refusal = app.context.save_bindings().unwrap_err().to_string();
        assert!(problem.contains("bindings.toml") && problem.contains(wanted), "{problem}");
        assert!(refusal.contains(wanted) && refusal.contains("move or delete it"), "{refusal}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }

    let (path, text) = (
        folder.path().join("settings.toml"),
        "version = 1\ndisplay.vsync = false\ndisplay.render_scale = 9",
    );
    fs::write(&path, text).unwrap();
    let mut app = in_folder(folder.path());
    assert_eq!(app.context.settings.get::<DisplaySettings>(), &DisplaySettings::default());
    assert!(app.context.save_settings().unwrap_err().to_string().contains("line 3"));
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
}

#[test]
fn kept_settings_come_back_unless_the_command_line_sets_them() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = in_folder(folder.path());
    for (key, value) in
        [("display.vsync", "off"), ("display.render_scale", "0.5"), ("shadows.far", "9")]
    {
        app.context.settings.set(key, value).unwrap();
    }
    app.context.save_settings().unwrap();

    let mut next = scene().app(0).unwrap();
    next.context.settings.set("display.render_scale", "0.75").unwrap();
    let settings = &next.set_user_folder(folder.path()).context.settings;
    let display = settings.get::<DisplaySettings>();
    assert_eq!((display.vsync, display.render_scale), (false, 0.75));
    assert_eq!(settings.get::<crate::render::ShadowSettings>().far, 60.0);
}

#[test]
fn a_recording_replays_the_same_with_other_bindings_in_another_window() {
    let [own, other] = ["jump = ['J']", "jump = ['W']\n'move.up' = ['J']"].map(|lines| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("bindings.toml"), format!("version = 1\n[bindings]\n{lines}"))
            .unwrap();
        folder
    });
    let (mut app, mut random) = (in_folder(own.path()), Random::new(9));
    app.context.settings.set("input.stick_dead_zone", "0.3").unwrap();
    let recorder = InputRecorder::attach(&mut app, &scene()).unwrap();
    for _ in 0..600 {
        let button = [J, W, Space, Q, PadSouth, J, W, F1][random.below(8)];
        let to = Vec2::new(random.between(-1.2..1.2), random.between(-1.0..1.0));
        app.send_input(match random.below(20) {
            0 => InputEvent::FocusLost,
            1 => InputEvent::Picture { size: (to.abs() * 900.0).as_uvec2(), scale: 1.5 },
            2 => InputEvent::Action("zoom", to),
            3..6 => InputEvent::LeftStick(to),
            6 => InputEvent::RightTrigger(to.x),
            7 => InputEvent::Wheel(f32::NAN),
            8..14 => Press(button),
            _ => Release(button),
        });
        app.advance(random.between(0.0..0.03).into()).unwrap();
    }
    let path = own.path().join("played.toml");
    recorder.script().save(&path).unwrap();

    let mut replay = scene().replay(InputScript::load(&path).unwrap(), None).unwrap();
    replay.set_user_folder(other.path());
    for tick in 1..=app.ticks() {
        replay.send_input(InputEvent::Picture { size: UVec2::new(64, 48), scale: 1.0 });
        replay.send_input(InputEvent::FocusLost);
        replay.advance_to_tick(tick).unwrap();
    }
    assert_eq!(replay.state_hash(), app.state_hash());
    replay.advance_to_tick(app.ticks() + 1).unwrap();
    assert_eq!(replay.context.input.picture_size(), UVec2::new(64, 48));
}
