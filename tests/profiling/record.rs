//! `play --record`, in a real window on a private X server.

use crate::desk::{Desk, Process, SMALL};
use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

struct Desktop {
    _server: Process,
    display: String,
}

impl Desktop {
    fn start() -> Self {
        let server = Command::new("Xvfb")
            .args("-displayfd 1 -nolisten tcp -noreset -screen 0 400x300x24".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Process(server.expect("Xvfb is missing; tools/test installs it"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
        Self { display: format!(":{}", number.unwrap().unwrap()), _server: server }
    }

    fn xdotool(&self, line: &str) -> String {
        let output =
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output();
        let output = output.expect("xdotool is missing; tools/test installs it");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    fn play(&self, desk: &Desk) -> Process {
        let mut command = desk.command(&format!("play {SMALL} --seed 41 --record played.toml"));
        let mut game = desk.spawn(command.env("DISPLAY", &self.display));
        let find = || self.xdotool("search --onlyvisible --name figure");
        desk.wait_until(&mut game, || !find().is_empty());
        self.xdotool(&format!("windowmove {0} 0 0 windowfocus --sync {0}", find()));
        game
    }
}

#[test]
fn a_play_through_replays_to_the_state_in_which_it_ended() {
    let (desk, desktop) = (Desk::new(), Desktop::start());
    let mut game = desktop.play(&desk);
    for (action, recorded) in [
        ("keydown Left", r#"press = "Left""#),
        ("keyup Left key space mousemove 20 20 mousedown 1 mousemove 61 37", r#"press = "Space""#),
        ("mouseup 1 click 4 key space", "wheel = "),
    ] {
        desktop.xdotool(action);
        desk.wait_until(&mut game, || desk.text("played.toml").contains(recorded));
    }
    // This is what a crash would have left.
    fs::copy(desk.path("played.toml"), desk.path("unfinished.toml")).unwrap();
    desktop.xdotool("key Escape");
    assert_eq!(game.exit_code(), Some(0), "{}", desk.text("log"));

    // The seed and the setting come from the recording.
    let profile = desk.run("profile figure --size 16x16 --input played.toml --out a");
    profile.ends(0, "the replay matches the recording");
    let setup = &desk.json("a/profile.json")["setup"];
    assert_eq!((&setup["seed"], &setup["settings"]["shadows.size"]), (&41.into(), &"256".into()));

    let render =
        |script| desk.run(&format!("render {SMALL} --time 600 --out a.png --input {script}"));
    render("played.toml").ends(0, "the replay matches the recording");
    assert!(!render("unfinished.toml").ends(0, "a.png").stderr.contains("replay"));
    fs::write(desk.path("edited.toml"), desk.text("played.toml").replace("\"Left\"", "\"Up\""))
        .unwrap();
    render("edited.toml")
        .ends(0, "the replay differs from the recording")
        .ends(0, "in: transforms.");
}

#[test]
fn recording_needs_a_display() {
    let desk = Desk::new();
    desk.run("play figure --record played.toml").ends(2, "--record needs one");
    assert!(desk.files_in("").is_empty());
}
