//! Faults in the middle of play.

use super::Desktop;
use crate::{
    faults::interrupts::interrupt,
    terminal::{SMALL, Terminal},
};
use bunraku::InputScript;

fn play(fault: &str) -> Desktop {
    let terminal = Terminal::new().with_variable("BUNRAKU_SIMULATE", fault);
    Desktop::play_in(terminal, "figure", &format!("{SMALL} --record played.toml"))
}

/// Waits for the end, and returns the exit status and the log. The recording must be whole.
fn end(mut desktop: Desktop) -> (Option<i32>, String) {
    desktop.wait_until("it ends", |it| it.game.0.try_wait().unwrap().is_some());
    InputScript::load(desktop.terminal.path("played.toml")).unwrap();
    (desktop.game.0.wait().unwrap().code(), desktop.terminal.text("log"))
}

#[test]
fn a_lost_surface_is_made_anew_and_ctrl_c_keeps_the_recording_and_the_settings() {
    let mut desktop = play("lost-surface=2");
    let settings = "version = 1\n\"display.vsync\" = \"true\"\n";
    std::fs::create_dir_all(desktop.terminal.path("data/bunraku")).unwrap();
    desktop.terminal.write("data/bunraku/settings.toml", settings);
    desktop.wait_until("the surface is lost", |it| it.terminal.text("log").contains("made anew"));
    desktop.xdotool("key space");
    desktop.resize([120, 80]);

    interrupt(&mut desktop.game.0);
    let log = desktop.terminal.text("log");
    assert!(log.contains("live allocations: 0") && !log.contains("\nerror: "), "{log}");
    assert_eq!(desktop.terminal.text("data/bunraku/settings.toml"), settings);
    assert!(desktop.terminal.files().iter().all(|name| !name.starts_with('.')));
    let script = InputScript::load(desktop.terminal.path("played.toml")).unwrap();
    let end = script.recording().unwrap().ticks as f64 / 60.0;
    let replay = format!("render figure --size 16x16 --input played.toml --time {end} --out a.png");
    let log = desktop.terminal.run(&replay).succeeds().stderr;
    assert!(log.contains("the replay matches"), "{log}");
}

#[test]
#[ignore = "slow"]
fn what_cannot_be_mended_is_status_3() {
    let (status, log) = end(play("lost-device=20"));
    assert!(status == Some(3) && log.contains("error: the device was lost"), "{log}");

    let mut desktop = play("memory-mib=24");
    desktop.press_f12();
    desktop.xdotool(&format!("windowsize {} 3000 2000", desktop.window));
    let (status, log) = end(desktop);
    assert!(status == Some(3) && log.contains("error: out of memory"), "{log}");
}

#[test]
#[ignore = "slow"]
fn a_window_that_another_program_destroys_ends_the_game() {
    let mut desktop = play("");
    desktop.press_f12();
    desktop.xdotool(&format!("windowclose {}", desktop.window));
    let (status, log) = end(desktop);
    assert!(matches!(status, Some(0 | 3)) && !log.contains("panicked"), "{log}");
}
