//! Real files in a temporary folder are edited under a running game.

mod assets;
mod presets;
mod screens;

use super::{ReloadPanel, news::Status};
use crate::harness::Harness;
use std::{
    cell::Cell,
    fs,
    path::PathBuf,
    time::{Duration, Instant, SystemTime},
};

struct Folder {
    root: tempfile::TempDir,
    writes: Cell<u64>,
}

impl Folder {
    fn new() -> Self {
        Self { root: tempfile::tempdir().unwrap(), writes: Cell::new(0) }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().canonicalize().unwrap().join(name)
    }

    /// Each version gets a time of its own, however coarse the clock is.
    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let (path, count) = (self.path(name), self.writes.replace(self.writes.get() + 1));
        bunraku::assets::write_file(&path, contents.as_ref()).unwrap();
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + 2 * count);
        fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        path
    }

    #[track_caller]
    fn edit(&self, name: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(from), "no {from:?} in {text}");
        self.write(name, text.replace(from, to));
    }
}

/// Runs the game until the panel has taken in all that was written. `frame` draws, if there is a
/// device.
#[track_caller]
fn settle_with(h: &mut Harness, mut frame: impl FnMut(&mut Harness)) {
    let (start, mut looks) = (Instant::now(), 0);
    // One look may be under way, the next sees a change, and the third finds that it stands.
    while looks < 4 {
        assert!(start.elapsed().as_secs() < 300, "it never came to rest: {:?}", h.texts());
        let is_busy = |it: &mut ReloadPanel| {
            it.shaders.is_busy() || it.entries().any(|it| it.status == Status::Reading)
        };
        if h.panel(is_busy) {
            looks = 1;
            std::thread::sleep(Duration::from_millis(20));
            h.frames(1);
            frame(h);
        } else if h.panel(|it: &mut ReloadPanel| it.files.is_looking()) {
            std::thread::sleep(Duration::from_millis(1));
            h.frames(1);
        } else {
            h.app().advance(super::PERIOD).unwrap();
            h.frames(1);
            looks += 1;
        }
    }
    h.frames(3);
}

#[track_caller]
fn settle(h: &mut Harness) {
    settle_with(h, |_| {});
}

/// With the list of files in front.
fn watching(app: bunraku::App) -> Harness {
    let mut h = Harness::new(app);
    h.open("reload");
    settle(&mut h);
    h
}

#[track_caller]
fn expect(h: &Harness, parts: &[&str]) {
    for part in parts {
        assert!(h.shows(part), "no {part:?} among {:#?}", h.texts());
    }
}

fn shows_a_fault(h: &Harness) -> bool {
    h.shows("The last good version stays in use")
}
