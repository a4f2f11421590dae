//! Runs a game frame by frame, and keeps what it measured.

mod stopwatch;
mod tally;
mod trace;
mod yardstick;

use crate::{Profile, Setup, page, profile};
use bunraku::{
    Error, Headless, Result,
    assets::{Image, write_file},
    interrupt::Delay,
    zones::{Events, Recorder},
};
use std::path::{Path, PathBuf};
use stopwatch::Stopwatch;
use tally::Tally;
use trace::Trace;

/// The most frames of one capture: 28 minutes of play.
pub const MAX_FRAMES: u32 = 100_000;

/// What to capture.
#[derive(Clone, Debug)]
#[must_use]
pub struct CaptureOptions {
    scene: String,
    input: Option<String>,
    frames: u32,
    warm_up_frames: u32,
}

impl CaptureOptions {
    /// 300 frames after 10 to warm up. The reports call the game `scene`.
    pub fn new(scene: impl Into<String>) -> Self {
        Self { scene: scene.into(), input: None, frames: 300, warm_up_frames: 10 }
    }

    /// How many frames to measure, a tick apart: from 1 to [`MAX_FRAMES`].
    pub fn frames(self, frames: u32) -> Self {
        Self { frames, ..self }
    }

    /// How often to draw the starting instant first, at least once. No game time passes meanwhile.
    pub fn warm_up_frames(self, frames: u32) -> Self {
        Self { warm_up_frames: frames.max(1), ..self }
    }

    /// What the reports call the game's input script.
    pub fn input_name(self, name: impl Into<String>) -> Self {
        Self { input: Some(name.into()), ..self }
    }
}

/// A [`Profile`], with the trace and the pictures that go with it.
pub struct Capture {
    profile: Profile,
    trace: String,
    graph: String,
    screenshot: Image,
}

impl Capture {
    /// Measures the game from where it stands. `progress` gets the frames done and the frames due.
    ///
    /// Each frame is finished before the next begins, so that every time belongs to one frame.
    /// The zones of the whole process are collected: run no other game meanwhile.
    pub fn run(
        game: &mut Headless,
        options: &CaptureOptions,
        mut progress: impl FnMut(u32, u32),
    ) -> Result<Self> {
        if !(1..=MAX_FRAMES).contains(&options.frames) {
            return Err(Error::other(format!("capture from 1 to {MAX_FRAMES} frames")));
        }
        let setup = Setup::of(game, &options.scene, options.input.as_deref());
        let mut recorder = Recorder::start().ok_or_else(|| {
            Error::other("another capture is running in this process; run them one by one")
        })?;
        let (mut stopwatch, mut events) = (Stopwatch::new(), Events::default());
        for _ in 0..options.warm_up_frames {
            stopwatch.measure(game, setup.first_tick - 1)?;
            recorder.take(&mut events);
        }

        let (first_tick, mut trace) = (setup.first_tick, Trace::new(&setup.scene));
        let mut tally = Tally::new(setup, options.frames as usize);
        for frame in 0..options.frames {
            let measured = stopwatch.measure(game, first_tick + u64::from(frame))?;
            recorder.take(&mut events);
            tally.add_frame(&measured, &events);
            trace.add_frame(measured.start, &events, tally.newest_counters());
            progress(frame + 1, options.frames);
        }
        drop(recorder);

        let graph = game.diagram().ok_or_else(|| Error::other("the frame had no passes"))?.to_svg();
        let screenshot = game.capture()?;
        Ok(Self { profile: tally.finish(), trace: trace.finish(), graph, screenshot })
    }

    /// The times and counts.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Writes `profile.json`, `report.html`, `trace.json`, `graph.svg` and `screenshot.png`, and
    /// returns the page's path. A folder that has a `profile.json` has all five, of one capture,
    /// and keeps its old ones if the disk is full.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<PathBuf> {
        let at = |name| folder.as_ref().join(name);
        let partial = |name| at(name).with_added_extension("partial");
        let names =
            [page::SCREENSHOT, page::GRAPH, page::TRACE, page::FILE_NAME, profile::FILE_NAME];
        let write = || -> Result<()> {
            self.screenshot.save_png(partial(page::SCREENSHOT))?;
            write_file(&partial(page::GRAPH), self.graph.as_bytes())?;
            write_file(&partial(page::TRACE), self.trace.as_bytes())?;
            write_file(&partial(page::FILE_NAME), page::write(&self.profile).as_bytes())?;
            write_file(&partial(profile::FILE_NAME), self.profile.to_json().as_bytes())?;
            std::fs::remove_file(at(profile::FILE_NAME)).ok();
            names.into_iter().try_for_each(|name| {
                std::fs::rename(partial(name), at(name)).map_err(|error| Error::File {
                    path: at(name),
                    problem: format!("cannot be replaced ({error}); choose another folder"),
                })
            })
        };
        let _delay = Delay::begin();
        write().inspect_err(|_| {
            names.map(partial).iter().for_each(|it| drop(std::fs::remove_file(it)));
        })?;
        Ok(at(page::FILE_NAME))
    }
}
