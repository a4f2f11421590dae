//! `play`, in a real window on a private X server, and with no display.

mod faults;

use crate::{
    picture::Picture,
    rig::Rig,
    terminal::{SMALL, Terminal},
};
use bunraku::assets::Image;
use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Ends with the test, even a failed one.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Unlike `Child::kill`, this lets the X server remove its socket.
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status().ok();
        }
        self.0.wait().ok();
    }
}

/// The game in a window at the screen's upper left corner.
struct Desktop {
    game: Process,
    _server: Process,
    display: String,
    window: String,
    screenshots: u32,
    terminal: Terminal,
}

impl Desktop {
    fn play(scene: &str, arguments: &str) -> Self {
        Self::play_in(Terminal::new(), scene, arguments)
    }

    fn play_in(terminal: Terminal, scene: &str, arguments: &str) -> Self {
        let server = Command::new("Xvfb")
            .args(
                "-displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 400x300x24 -fbdir"
                    .split(' '),
            )
            .arg(terminal.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Process(server.expect("Xvfb is missing; tools/test installs it"));
        let number =
            BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let game = terminal
            .command(&format!("play {scene} {arguments}"))
            .envs([
                ("DISPLAY", &*display),
                ("BUNRAKU_LOG", "debug"),
                ("WINIT_X11_SCALE_FACTOR", "1"),
            ])
            .stdout(Stdio::null())
            .stderr(File::create(terminal.path("log")).unwrap())
            .spawn();
        let game = Process(game.unwrap());

        let mut desktop = Self {
            game,
            _server: server,
            display,
            window: String::new(),
            screenshots: 0,
            terminal,
        };
        desktop.wait_until("the window opens", |desktop| {
            desktop.window = desktop.xdotool(&format!("search --onlyvisible --name {scene}"));
            !desktop.window.is_empty()
        });
        desktop.xdotool(&format!("windowmove {0} 0 0 windowfocus --sync {0}", desktop.window));
        desktop
    }

    fn xdotool(&self, line: &str) -> String {
        let output =
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is missing; tools/test installs it").stdout)
            .unwrap()
            .trim()
            .into()
    }

    fn wait_until(&mut self, what: &str, mut has_happened: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        loop {
            let is_running = self.game.0.try_wait().unwrap().is_none();
            if has_happened(self) {
                return;
            }
            assert!(
                is_running && start.elapsed() < PATIENCE,
                "never: {what}\n{}",
                self.terminal.text("log")
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn press_f12(&mut self) -> Picture {
        self.screenshots += 1;
        let name = format!("screenshot-{}.png", self.screenshots);
        self.xdotool("key F12");
        self.wait_until("F12 saves a picture", |desktop| desktop.terminal.path(&name).exists());
        Picture(self.terminal.image(&name))
    }

    /// Whether the X screen, which the server keeps in an XWD file, has this picture in its corner.
    fn shows(&self, picture: &Picture) -> bool {
        let screen = fs::read(self.terminal.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(screen.as_chunks().0[index]);
        let (first_pixel, line_bytes) = (field(0) + 12 * field(19), field(12));
        picture.places().all(|[x, y]| {
            let [red, green, blue] = picture.bytes([x, y]);
            screen[(first_pixel + y * line_bytes + 4 * x) as usize..]
                .starts_with(&[blue, green, red])
        })
    }

    /// Waits for a picture of this size that stands still, and that F12 and the screen agree on.
    fn still(&mut self, size: [u32; 2]) -> Picture {
        let mut last = self.press_f12();
        self.wait_until(&format!("the window stands still at {size:?}"), |desktop| {
            let before = std::mem::replace(&mut last, desktop.press_f12());
            [last.0.width(), last.0.height()] == size
                && before.0.pixels() == last.0.pixels()
                && desktop.shows(&last)
        });
        last
    }

    fn resize(&mut self, [width, height]: [u32; 2]) -> Picture {
        self.xdotool(&format!("windowsize {} {width} {height}", self.window));
        self.still([width, height])
    }
}

#[test]
fn the_window_takes_keys_and_resizes_and_closes_clean() {
    let mut desktop = Desktop::play("figure", SMALL);
    let first = desktop.press_f12();
    desktop.wait_until("the figures move", |it| it.press_f12().pixels_unlike(&first, 8) > 20);
    desktop.xdotool("key space");
    let paused = desktop.still([96, 64]);

    for size in [[300, 200], [1, 1], [120, 1], [2, 250]] {
        desktop.resize(size);
    }
    assert_eq!(desktop.resize([96, 64]).pixels_unlike(&paused, 0), 0);

    desktop.xdotool("keydown Left");
    desktop.wait_until("the camera turns", |it| it.press_f12().pixels_unlike(&paused, 8) > 500);
    desktop.xdotool("keyup Left");
    desktop.still([96, 64]);

    desktop.xdotool("key Escape");
    desktop.wait_until("Escape quits", |it| it.game.0.try_wait().unwrap().is_some());
    let log = desktop.terminal.text("log");
    assert_eq!(desktop.game.0.wait().unwrap().code(), Some(0), "{log}");
    assert!(log.contains("device closed: true; live allocations: 0"), "{log}");
}

#[test]
fn losing_the_focus_lets_go_and_the_recording_replays_at_another_size() {
    let mut desktop = Desktop::play(
        "figure",
        &format!(
            "{SMALL} --record played.toml --set display.vsync=off --set display.render_scale=0.5"
        ),
    );
    let has_recorded = |desktop: &mut Desktop, text: &str| {
        desktop.wait_until(text, |it| it.terminal.text("played.toml").contains(text));
    };
    desktop.xdotool("keydown Left");
    has_recorded(&mut desktop, "press = \"Left\"");
    desktop.xdotool(&format!("windowsize {} 120 80", desktop.window));
    has_recorded(&mut desktop, "picture = [120, 80]");
    let root = desktop.xdotool("search --maxdepth 0 --name .*");
    desktop.xdotool(&format!("windowfocus {root}"));
    has_recorded(&mut desktop, "focus = false");
    assert!(desktop.terminal.text("played.toml").contains("release = \"Left\""));
    desktop.xdotool(&format!("keyup Left windowfocus --sync {} key Escape", desktop.window));
    desktop.wait_until("Escape quits", |it| it.game.0.try_wait().unwrap().is_some());
    assert_eq!(desktop.game.0.wait().unwrap().code(), Some(0), "{}", desktop.terminal.text("log"));

    let script = bunraku::InputScript::load(desktop.terminal.path("played.toml")).unwrap();
    let end = script.recording().unwrap().ticks as f64 / 60.0;
    let replay = format!("render figure --size 16x16 --input played.toml --time {end} --out a.png");
    let log = desktop.terminal.run(&replay).succeeds().stderr;
    assert!(log.contains("the replay matches"), "{log}");
}

#[test]
#[ignore = "slow"]
fn the_samurai_opens_at_a_low_quality_and_slashes_and_pauses_in_a_window() {
    let mut desktop = Desktop::play(
        "samurai",
        "--size 400x225 --validate --set display.render_scale=0.25 --set leaves.litter=1 --set leaves.grass=1",
    );
    desktop.wait_until("the game begins", |it| it.terminal.text("log").contains("auto is low"));

    // The disc of the slash's plate, which is all ember while the move is under way.
    let is_slashing = |picture: &Picture| {
        let disc =
            picture.places().filter(|[x, y]| (179..192).contains(x) && (195..206).contains(y));
        disc.filter(|at| picture.bytes(*at) == [0xff, 0xa0, 0x40]).count() > 30
    };
    assert!(!is_slashing(&desktop.press_f12()));
    desktop.wait_until("R slashes", |it| {
        it.xdotool("key r");
        is_slashing(&it.press_f12())
    });

    desktop.xdotool("key Escape");
    let paused = desktop.still([400, 225]);
    desktop.xdotool("mousemove 60 60 mousedown 3 mousemove 90 60");
    desktop.wait_until("a drag looks", |it| it.press_f12().pixels_unlike(&paused, 8) > 5000);
    desktop.xdotool("mouseup 3 key Escape");
    desktop.wait_until("a second Escape quits", |it| it.game.0.try_wait().unwrap().is_some());
    let log = desktop.terminal.text("log");
    assert_eq!(desktop.game.0.wait().unwrap().code(), Some(0), "{log}");
    assert!(log.contains("device closed: true; live allocations: 0"), "{log}");
}

#[test]
#[cfg(feature = "editor")]
fn a_slider_of_the_editor_brightens_a_paused_game_and_is_saved() {
    const SIZE: [u32; 2] = [400, 300];
    let mut desktop = Desktop::play(
        "figure",
        "--size 400x300 --validate --set shadows.size=256 --set display.render_scale=0.25 --set editor.scale=0.5",
    );
    desktop.press_f12();
    desktop.xdotool("key space");
    let (closed, floor) = (desktop.still(SIZE), [390, 290]);

    // Spaces that are typed into the search must not reach the game, which they would resume.
    desktop.xdotool("key F1 mousemove 60 44 click 1 key e x p o s u r e space");
    let open = desktop.still(SIZE);
    assert_ne!(open.bytes([5, 290]), closed.bytes([5, 290]));
    assert_eq!(open.bytes(floor), closed.bytes(floor));

    desktop.xdotool("mousemove 98 68 mousedown 1 mousemove 94 68 mousemove 102 68 mouseup 1");
    desktop.wait_until("the slider brightens the picture", |it| {
        it.press_f12().radiance(floor).y > 1.5 * closed.radiance(floor).y
    });
    desktop.xdotool("mousemove 30 27 click 1 key n o o n mousemove 104 27 click 1");
    desktop.wait_until("it is saved", |it| it.terminal.path("presets/noon.toml").exists());
    assert!(desktop.terminal.text("presets/noon.toml").contains("[post]\nexposure = "));

    desktop.xdotool("key F1 key Escape");
    desktop.wait_until("Escape quits", |it| it.game.0.try_wait().unwrap().is_some());
    let log = desktop.terminal.text("log");
    assert_eq!(desktop.game.0.wait().unwrap().code(), Some(0), "{log}");
    assert!(log.contains("device closed: true; live allocations: 0"), "{log}");
}

#[test]
fn with_no_display_play_writes_a_still_and_prints_its_path() {
    let terminal = Terminal::new();
    Rig::twisted_tube(90.0).write(&terminal);
    let run = terminal.run(&format!("play rig.gltf --clip move {SMALL}")).succeeds();
    let still = Picture(Image::load(run.stdout.trim_end()).unwrap());
    assert_eq!((still.0.width(), still.0.height()), (96, 64));
    assert_ne!(still.bytes([48, 32]), still.bytes([2, 32]));
    assert!(run.stderr.contains("no display"), "{}", run.stderr);
}
