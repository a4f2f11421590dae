use super::{Player, app};
use crate::{GameUi, Ui, state::Rate};
use bunraku::{Action, Button::*, prelude::*};

fn rebinding(folder: &std::path::Path) -> Player<u32> {
    let mut app = app();
    app.set_user_folder(folder);
    let actions = [Action::button("jump", [Space, PadSouth]), Action::button("pick_up", [E])];
    app.add_actions(actions).unwrap();
    Player::of(app, 0, |game, changes| {
        game.ui().row().key_for(&game.input, "jump");
        *changes += u32::from(game.ui().menu("Controls").bindings(game).changed());
    })
}

#[test]
fn the_list_rebinds_swaps_saves_and_resets() {
    let folder = tempfile::tempdir().unwrap();
    let mut player = rebinding(folder.path());
    let text = |player: &Player<u32>| player.text(Rate::Tick).replace("Controls◆", "|");
    assert_eq!(text(&player), "Space|JumpSpaceAPick upEReset to defaults");
    assert!(text(player.tap(&[Enter])).contains("JumpPress a button…Pick up"));
    // The press that is bound does not also move the focus.
    assert_eq!(player.tap(&[Down]).focus(), "Jump");
    player.click("Pick up").tap(&[Escape]).click("Pick up").tap(&[Down]);
    assert_eq!((text(&player), player.value()), ("E|JumpEAPick up↓Reset to defaults".into(), 2));
    player.app.update_frame().unwrap();
    assert!(player.text(Rate::Frame).contains("taken from “Jump”"));
    assert_eq!(text(&rebinding(folder.path())), text(&player));

    player.tap(&[PadDown, PadSouth]);
    assert_eq!(text(&player), "A|JumpSpaceAPick upEReset to defaults");
}

#[test]
fn a_damaged_file_of_bindings_is_named_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bindings.toml");
    std::fs::write(&path, "version = 1\n[bindings").unwrap();
    let mut player = rebinding(folder.path());
    assert!(player.text(Rate::Tick).contains("bindings.toml"));
    player.tap(&[Enter, J]).app.update_frame().unwrap();
    assert!(player.text(Rate::Frame).contains("not replaced"));
    assert_eq!(std::fs::read_to_string(path).unwrap(), "version = 1\n[bindings");
}

#[test]
fn toasts_stack_and_go_on_the_real_clock() {
    let mut player = Player::new((), |game, _| game.clocks.set_paused(true));
    ["a", "b", "c", "d", "e", "c"].into_iter().for_each(|it| player.app.context.ui().toast(it));
    player.wait(200).app.update_frame().unwrap();
    assert_eq!(player.text(Rate::Frame), "bdec");
    player.wait(20).app.update_frame().unwrap();
    assert_eq!(player.text(Rate::Frame), "");
}

#[test]
fn a_change_of_scene_shows_the_loading_screen() {
    let mut player = Player::new(false, |game, is_leaving| {
        if *is_leaving {
            game.scenes.switch_to(Scene::new("old_keep", "", |app| app.add_module(Ui).map(drop)));
        }
    });
    *player.value.lock().unwrap() = true;
    player.wait(1).app.update_frame().unwrap();
    assert_eq!(player.text(Rate::Frame), "Old keep◆Loading…0%");
    player.wait(1).app.update_frame().unwrap();
    assert_eq!(player.text(Rate::Frame), "");
}
