//! Ctrl-C in the middle of each long command.

use super::{
    process::{CASE, alone, contents, is_alone},
    with_rig,
};
use crate::terminal::{SMALL, Terminal};
use std::{
    io::{BufRead, BufReader},
    net::TcpListener,
    os::unix::process::ExitStatusExt,
    process::{Child, Command, Stdio},
    time::Duration,
};

const SIGINT: i32 = 2;

/// Sends the signal, by which the process must end.
#[track_caller]
pub(crate) fn interrupt(process: &mut Child) {
    let kill = format!("kill -INT {}", process.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(process.wait().unwrap().signal(), Some(SIGINT));
}

/// Starts a command with a folder `tmp` of its own, and returns once it has logged `words`.
fn start(terminal: &Terminal, mut command: Command, words: &str) -> Child {
    std::fs::create_dir_all(terminal.path("tmp")).unwrap();
    command.env("TMPDIR", terminal.path("tmp")).env("BUNRAKU_LOG", "debug");
    let mut process = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(process.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(words)), "it never said {words:?}");
    process
}

#[test]
fn render_and_profile_leave_the_old_files_and_no_others() {
    let terminal = with_rig();
    terminal.write("a.gif", "the old one");
    let before = contents(&terminal.path(""));
    for (line, words) in [
        ("render rig.gltf --out a.gif --time 80000 --strip 30000", "using "),
        ("profile rig.gltf --out profile --warm-up 10000", "warming up"),
    ] {
        interrupt(&mut start(&terminal, terminal.command(&format!("{line} {SMALL}")), words));
        assert!(contents(&terminal.path("")) == before, "{line}");
    }
}

#[test]
fn regress_ends_its_cases_and_keeps_their_baselines() {
    let terminal = with_rig();
    terminal.write("case.toml", format!("{CASE}times = [600]\nlead_in = 600\n"));
    std::fs::create_dir_all(terminal.path("baselines/case")).unwrap();
    terminal.write("baselines/case/1s.png", "the old one");
    let before = contents(&terminal.path(""));
    let mut process = start(&terminal, terminal.command("regress --cases . --update"), "cases to");
    while terminal.path("tmp").read_dir().unwrap().next().is_none() {
        assert!(process.try_wait().unwrap().is_none(), "no case began");
        std::thread::sleep(Duration::from_millis(5));
    }
    interrupt(&mut process);
    assert!(contents(&terminal.path("")) == before);
    assert_eq!(terminal.path("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn fetch_does_not_wait_for_a_silent_server() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let terminal = Terminal::new().with_variable("BUNRAKU_ASSETS", "packs");
    let line = format!("assets fetch fox --from http://{}", server.local_addr().unwrap());
    let mut process = terminal.command(&line).stderr(Stdio::null()).spawn().unwrap();
    let _connection = server.accept().unwrap();
    interrupt(&mut process);
    let left = Vec::from_iter(contents(&terminal.path("")));
    assert_eq!(left, [(terminal.path("packs/.fetching/fox.lock"), Vec::new())]);
}

#[test]
fn a_file_that_is_being_written_is_finished_and_the_private_folder_removed() {
    let bytes = vec![7; 4 << 20];
    if is_alone() {
        bunraku::interrupt::catch();
        let mut app = bunraku::App::new();
        app.context.user_folder().unwrap();
        std::thread::spawn(move || while app.advance(1.0).is_ok() {});
        loop {
            bunraku::assets::write_file("large".as_ref(), &bytes).unwrap();
            eprintln!("written");
        }
    }
    let terminal = Terminal::new();
    interrupt(&mut start(&terminal, alone(&terminal), "written"));
    assert!(contents(&terminal.path("")) == [(terminal.path("large"), bytes)].into());
    assert_eq!(terminal.path("tmp").read_dir().unwrap().count(), 0);
}
