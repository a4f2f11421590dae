use super::{Player, SCREEN, app};
use crate::{Anchor, GameUi, UiSettings};
use bunraku::{
    Action, Button::*, InputEvent, InputEvent::*, InputScript, STEP, math::UVec2, prelude::*,
};

#[derive(Clone, Debug, Default, PartialEq)]
struct Options {
    clicks: Vec<&'static str>,
    volume: f32,
    is_on: bool,
    quality: usize,
    changes: u32,
}

fn options(game: &mut Context, it: &mut Options) {
    game.clocks.set_paused(true);
    let menu = game.ui().menu("Options");
    let resume = menu.button("Resume");
    let locked = menu.button("Locked").enabled(false);
    it.changes += u32::from(menu.slider("Volume", &mut it.volume, 0.0..=1.0).changed());
    it.changes += u32::from(menu.toggle("Bloom", &mut it.is_on).changed());
    it.changes +=
        u32::from(menu.choice("Quality", &mut it.quality, &["Low", "Mid", "High"]).changed());
    let row = menu.row();
    let [back, apply] = ["Back", "Apply"].map(|label| row.button(label).grow(1.0));
    let all = [("resume", resume), ("locked", locked), ("back", back), ("apply", apply)];
    it.clicks.extend(all.iter().filter(|(_, button)| button.clicked()).map(|(name, _)| name));
    it.clicks.extend(menu.cancelled().then_some("cancel"));
}

#[test]
fn keys_the_cross_and_the_stick_all_work_a_menu_while_paused() {
    for [up, down, left, right, accept, cancel] in [
        [Up, Down, Left, Right, Enter, Escape],
        [PadUp, PadDown, PadLeft, PadRight, PadSouth, PadEast],
        [LeftStickUp, LeftStickDown, LeftStickLeft, LeftStickRight, Space, PadEast],
    ] {
        let mut player = Player::new(Options::default(), options);
        let mut focus_after = |buttons: &[Button]| {
            for button in buttons {
                let tilts = [
                    (LeftStickUp, Vec2::Y),
                    (LeftStickDown, Vec2::NEG_Y),
                    (LeftStickLeft, Vec2::NEG_X),
                    (LeftStickRight, Vec2::X),
                ];
                match tilts.iter().find(|(tilted, _)| tilted == button) {
                    Some((_, tilt)) => player.send(LeftStick(*tilt)).send(LeftStick(Vec2::ZERO)),
                    None => player.tap(&[*button]),
                };
            }
            player.focus()
        };
        assert_eq!(focus_after(&[accept]), "Resume");
        assert_eq!(focus_after(&[down, left, right, right, right, left]), "Volume");
        assert_eq!(focus_after(&[down, accept]), "Bloom");
        assert_eq!(focus_after(&[down, left]), "Quality");
        // The wider of the two lies nearer to the middle.
        assert_eq!(focus_after(&[down]), "Apply");
        assert_eq!(focus_after(&[right, accept]), "Back");
        assert_eq!(focus_after(&[down]), "Resume");
        assert_eq!(focus_after(&[up, up, cancel]), "Quality");
        let clicks = vec!["resume", "back", "cancel"];
        let wanted = Options { clicks, volume: 0.1, is_on: true, quality: 2, changes: 6 };
        assert_eq!(player.value(), wanted);
    }
}

#[test]
fn tab_goes_in_order_and_a_held_key_repeats() {
    let mut player = Player::new(Options::default(), options);
    let order: Vec<_> = (0..6).map(|_| player.tap(&[Tab]).focus()).collect();
    assert_eq!(order, ["Volume", "Bloom", "Quality", "Back", "Apply", "Resume"]);
    assert_eq!(player.send(Press(LeftShift)).tap(&[Tab; 5]).focus(), "Volume");
    // At once, after 24 ticks, and then every 5.
    player.send(Press(Right)).wait(34).send(Release(Right)).wait(30);
    assert_eq!(player.value().volume, 0.2);
}

#[test]
fn the_mouse_clicks_drags_and_changes_its_mind() {
    let mut player = Player::new(Options::default(), options);
    player.click("Apply").click("Locked").click("Bloom").click("◂").click("◂").click("▸");
    let (back, resume) = (player.rect_of("Back").center(), player.rect_of("Resume").center());
    assert_eq!(player.point_at(back).focus(), "Back");
    player.send(Press(MouseLeft)).point_at(resume).send(Release(MouseLeft));
    player.send(Press(MouseLeft)).send(FocusLost);
    // All of a click within one tick.
    [Cursor(back / SCREEN), Press(MouseLeft)].into_iter().for_each(|it| player.app.send_input(it));
    player.send(Release(MouseLeft)).click("Volume");
    let clicks = vec!["apply", "back"];
    assert_eq!(
        player.value(),
        Options { clicks, volume: 0.0, is_on: true, quality: 2, changes: 4 }
    );

    // The track is 150 wide and 8 left of the readout, and its knob travels all but 18 of that.
    let end = player.rect_of("0%").center().with_x(player.rect_of("0%").min.x - 8.0 - 9.0);
    player.point_at(end - Vec2::X * 132.0 * 0.75).send(Press(MouseLeft));
    assert_eq!(player.value().volume, 0.25);
    player.point_at(SCREEN).send(Release(MouseLeft)).point_at(Vec2::ZERO);
    assert_eq!(player.value().volume, 1.0);
}

#[test]
fn a_slider_that_scales_the_ui_stays_still_under_the_mouse() {
    let mut player = Player::new(1.0, |game, seen| {
        let menu = game.ui().menu("Options");
        let scale = &mut game.settings.get_mut::<UiSettings>().scale;
        menu.slider("Size", scale, 0.5..=1.5);
        *seen = *scale;
    });
    let readout = player.rect_of("1.00");
    let end = readout.center().with_x(readout.min.x - 8.0 - 9.0);
    player.point_at(end).send(Press(MouseLeft));
    assert!((0..5).all(|_| player.wait(1).value() == 1.5));
}

/// What reached the rules of the game.
struct Shots(u32);

#[test]
fn what_the_ui_takes_reaches_neither_the_game_nor_the_camera() {
    let mut app = app();
    app.add_actions([Action::button("fire", [MouseLeft, Space, WheelUp, Escape])]).unwrap();
    app.context.world.spawn((Shots(0),));
    app.context.world.spawn(OrbitCamera::new(Vec3::ZERO, 5.0).bundle());
    let fire = |game: &Context| {
        let input = &game.input;
        let is_seen =
            input.was_pressed("fire") || input.is_held("fire") || input.was_released("fire");
        game.single_mut::<Shots>().unwrap().0 += u32::from(is_seen);
    };
    app.add_system(Stage::Gameplay, System::new("fire", fire));
    let mut player = Player::of(app, false, |game, has_menu| {
        game.ui().text("Label").anchor(Anchor::Bottom);
        game.ui().panel().text("Panel");
        *has_menu |= game.ui().button("Open").anchor(Anchor::TopRight).clicked();
        if *has_menu {
            game.ui().menu("Menu").button("Idle");
        }
    });
    let seen = |player: &Player<bool>| {
        let (game, start) = (&player.app.context, OrbitCamera::new(Vec3::ZERO, 5.0));
        let camera = game.single::<OrbitCamera>().unwrap();
        let has_moved = (camera.yaw, camera.pitch, camera.distance) != (0.0, start.pitch, 5.0);
        (std::mem::take(&mut game.single_mut::<Shots>().unwrap().0), has_moved, game.ui().hovered())
    };
    assert_eq!(seen(player.click("Label")), (2, false, false));
    assert_eq!(seen(player.click("Panel").send(Wheel(1.0))), (0, false, true));
    player.send(Press(MouseLeft)).point_at(SCREEN / 2.0).wait(3).send(Release(MouseLeft));
    assert_eq!(seen(&player), (0, false, false));
    // A button of the HUD leaves the keys to the game.
    assert_eq!(seen(player.tap(&[Space])), (2, false, false));
    player.click("Open").click_at(Vec2::splat(300.0)).tap(&[Space, Left, Down]);
    assert_eq!((seen(&player), player.value()), ((0, false, true), true));
    // This menu never asks whether it was cancelled.
    assert_eq!(seen(player.tap(&[Escape])).0, 2);
}

#[test]
fn the_focus_survives_new_neighbours_new_labels_and_a_visit_to_another_menu() {
    let mut player = Player::new((0, false), |game, (count, is_asking)| {
        let menu = game.ui().menu("Main");
        if *count > 1 {
            menu.button("New");
        }
        menu.button("First");
        *count += u32::from(menu.button(format_args!("Count {}", (*count).min(1))).clicked());
        *is_asking |= menu.button("Quit").clicked();
        if *is_asking {
            let question = game.ui().menu("Sure?");
            question.button("Yes");
            *is_asking = !question.cancelled();
        }
    });
    assert_eq!(player.tap(&[Down, Enter]).wait(1).focus(), "Count 1");
    assert_eq!(player.tap(&[Enter]).wait(1).focus(), "Count 1");
    assert_eq!(player.tap(&[Down, Enter]).focus(), "Yes");
    player.click_at(player.rect_of("Count 1").min);
    assert_eq!(
        (player.tap(&[Escape]).wait(1).focus(), player.value()),
        ("Quit".into(), (2, false))
    );
}

#[test]
fn arrows_move_through_a_grid_as_through_a_table() {
    let mut player = Player::new((), |game, _| {
        let grid = game.ui().panel().navigable();
        for y in 0..3 {
            let row = grid.row();
            (0..4).for_each(|x| _ = row.button(format_args!("{x}{y}")).width(80.0));
        }
    });
    let (mut random, [mut x, mut y]) = (bunraku::Random::new(1), [0, 0]);
    for _ in 0..100 {
        let (button, right, down) =
            [(Left, 3, 0), (Right, 1, 0), (Up, 0, 2), (Down, 0, 1)][random.bits() as usize % 4];
        [x, y] = [(x + right) % 4, (y + down) % 3];
        assert_eq!(player.tap(&[button]).focus(), format!("{x}{y}"));
    }
}

#[test]
fn a_long_list_scrolls_by_focus_wheel_and_thumb_and_hides_its_ends_from_the_mouse() {
    let mut player = Player::new(Vec::new(), |game, clicks| {
        let column = game.ui().column().navigable().width(200.0).gap(0.0);
        let list = column.list().height(200.0).gap(0.0);
        clicks.extend((0..20).filter(|item| list.button(item).height(50.0).clicked()));
        column.button("Done");
    });
    let top = |player: &Player<_>, item: u32| player.rect_of(&item.to_string()).center().y - 49.0;
    for item in (1..20).chain([20, 19, 20, 0]) {
        let button = if item == 19 && player.focus() == "Done" { Up } else { Down };
        let wanted = if item == 20 { "Done".into() } else { item.to_string() };
        assert_eq!(player.tap(&[button]).focus(), wanted);
        assert!(item == 20 || (-0.01..150.01).contains(&top(&player, item)));
    }
    player.point_at(Vec2::splat(100.0)).send(Wheel(-3.0));
    assert!(top(&player, 3).abs() < 0.01);
    player
        .click_at(Vec2::new(100.0, 30.0))
        .click_at(Vec2::new(100.0, 10.0))
        .click_at(Vec2::new(100.0, 400.0));
    assert_eq!(player.value(), [3]);
    // The thumb is 40 long and travels 160, for 800 of the list.
    player
        .point_at(Vec2::new(231.0, 64.0))
        .send(Press(MouseLeft))
        .point_at(Vec2::new(400.0, 134.0));
    assert!(top(&player, 10).abs() < 0.01);
}

#[test]
fn keys_scroll_a_menu_of_plain_text() {
    let mut player =
        Player::new((), |game, _| _ = game.ui().menu("Credits").text("a\n".repeat(60)));
    let top = |player: &Player<()>| player.rect_of(&"a\n".repeat(60)).min.y;
    let before = top(&player);
    assert!((before - top(player.tap(&[Down, Down, Down, Up])) - 80.0).abs() < 0.01);
}

#[test]
fn a_script_does_the_same_at_any_frame_rate_and_resolution() {
    let mut random = bunraku::Random::new(5);
    let mut script = InputScript::default();
    let buttons = [Up, Down, Left, Right, Enter, MouseLeft, MouseLeft, MouseLeft];
    for tick in 3..600 {
        let button = buttons[random.bits() as usize % buttons.len()];
        let place =
            Vec2::new((random.bits() % 97) as f32, (random.bits() % 97) as f32) / 300.0 + 0.34;
        let event: InputEvent = [Press(button), Release(button), Cursor(place)][tick % 3];
        script.push(tick as f64 * f64::from(STEP), event);
    }
    let play = |rate: u32, height: u32| {
        let mut app = app();
        app.send_input(Picture { size: UVec2::new(height * 16 / 9, height), scale: 1.0 });
        app.set_input_script(script.clone());
        let mut player = Player::of(app, Options::default(), options);
        for _ in 0..10 * rate {
            player.app.advance(1.0 / f64::from(rate)).unwrap();
            player.app.update_frame().unwrap();
        }
        player.value()
    };
    let first = play(60, 720);
    assert!(first.changes > 10 && first.clicks.len() > 5, "{first:?}");
    assert_eq!([play(7, 180), play(144, 2160)], [first.clone(), first]);
}
