//! What to play, and what to hold it to.

mod file;
mod paths;

pub(crate) use paths::{MissingPack, locate};

use crate::{Count, Tolerance, budget::Counts};
use bunraku::{Error, Result, nearest_tick};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A day.
const MAX_SECONDS: f64 = 86_400.0;
const MAX_SIDE: u32 = 4096;
/// Of all of a case's pictures together, which the report holds in memory.
const MAX_PIXELS: u64 = 1 << 26;
/// A pose that is drawn late shows only if the frames before it were drawn too.
const MIN_LEAD_IN: u64 = 2;

/// A scene played at a fixed step, and the instants at which it is checked.
///
/// A path that starts with `pack:` lies in the folder of asset packs. The value of a setting
/// counts as a path when it starts with `pack:`, `./` or `../`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Case {
    pub(crate) name: String,
    pub(crate) about: String,
    /// The file that it came from. Relative paths start in that file's folder.
    pub(crate) file: Option<PathBuf>,
    pub(crate) scene: String,
    pub(crate) clip: Option<String>,
    pub(crate) size: [u32; 2],
    pub(crate) seed: Option<u64>,
    pub(crate) preset: Option<String>,
    pub(crate) needs: Vec<String>,
    pub(crate) settings: Vec<Assignment>,
    pub(crate) input: Option<String>,
    pub(crate) times: Vec<f64>,
    pub(crate) lead_in: u64,
    pub(crate) tolerance: Tolerance,
    pub(crate) budget: Counts,
    pub(crate) own_baselines: Vec<String>,
    pub(crate) timeout: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub(crate) key: String,
    pub(crate) value: String,
    /// In the case's file.
    pub(crate) line: Option<usize>,
}

/// A key of the case format, and what is wrong with its value.
type Flaw = (&'static str, String);

impl Case {
    /// `scene` is a scene's name or a model file. It is drawn at 320x180 after one second.
    pub fn new(name: impl Into<String>, scene: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            about: String::new(),
            file: None,
            scene: scene.into(),
            clip: None,
            size: [320, 180],
            seed: None,
            preset: None,
            needs: Vec::new(),
            settings: Vec::new(),
            input: None,
            times: vec![1.0],
            lead_in: MIN_LEAD_IN,
            tolerance: Tolerance::default(),
            budget: Counts::new(),
            own_baselines: Vec::new(),
            timeout: 120.0,
        }
    }

    /// Reads a TOML file. The case takes the file's name, without `.toml`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        file::load(path.as_ref())
    }

    /// What filters match, and what its folder of baselines is called.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// One line for the report.
    pub fn about(self, text: impl Into<String>) -> Self {
        Self { about: text.into(), ..self }
    }

    /// The clip that a model file plays.
    pub fn clip(self, name_or_index: impl Into<String>) -> Self {
        Self { clip: Some(name_or_index.into()), ..self }
    }

    /// In pixels.
    pub fn size(self, size: [u32; 2]) -> Self {
        Self { size, ..self }
    }

    /// Seeds the scene's random numbers.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The path of a file of settings.
    pub fn preset(self, path: impl Into<String>) -> Self {
        Self { preset: Some(path.into()), ..self }
    }

    /// The path of a file that the scene loads by itself. If its pack is missing, the case is skipped.
    pub fn needs(mut self, path: impl Into<String>) -> Self {
        self.needs.push(path.into());
        self
    }

    /// Sets one setting, after the preset.
    pub fn set(mut self, key: impl Into<String>, value: impl std::fmt::Display) -> Self {
        self.settings.push(Assignment { key: key.into(), value: value.to_string(), line: None });
        self
    }

    /// The path of an input script.
    pub fn input(self, path: impl Into<String>) -> Self {
        Self { input: Some(path.into()), ..self }
    }

    /// The instants to check, in rising seconds. Each is rounded to a tick.
    pub fn times(self, seconds: impl IntoIterator<Item = f64>) -> Self {
        Self { times: seconds.into_iter().collect(), ..self }
    }

    /// How many frames are drawn before each checked one: 2 or more.
    pub fn lead_in(self, frames: u64) -> Self {
        Self { lead_in: frames, ..self }
    }

    /// How far a picture may lie from its baseline.
    pub fn tolerance(self, tolerance: Tolerance) -> Self {
        Self { tolerance, ..self }
    }

    /// The most that a checked frame may cost.
    pub fn budget(mut self, count: Count, limit: u64) -> Self {
        self.budget.insert(count, limit);
        self
    }

    /// Gives pictures of their own to devices whose name or driver holds this text, in any case.
    pub fn own_baseline(mut self, driver: impl Into<String>) -> Self {
        self.own_baselines.push(driver.into());
        self
    }

    /// The seconds after which the case counts as hung.
    pub fn timeout(self, seconds: f64) -> Self {
        Self { timeout: seconds, ..self }
    }

    pub(crate) fn ticks(&self) -> impl Iterator<Item = u64> {
        self.times.iter().copied().map(nearest_tick)
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.find_flaw().map_err(|(key, problem)| {
            Error::other(format!("case {:?}: {key}: {problem}", self.name))
        })
    }

    fn find_flaw(&self) -> Result<(), Flaw> {
        let require = |key, holds: bool, repair: String| holds.then_some(()).ok_or((key, repair));
        let has_text = |text: &String| !text.trim().is_empty();
        let (ticks, [width, height]) = (self.ticks().collect::<Vec<_>>(), self.size);
        require("name", has_text(&self.name), "empty; give the case a name".into())?;
        require("scene", has_text(&self.scene), "empty; give a name or a model file".into())?;
        require(
            "size",
            self.size.iter().all(|side| (1..=MAX_SIDE).contains(side)),
            format!("give sides from 1 to {MAX_SIDE}"),
        )?;
        require(
            "times",
            !ticks.is_empty() && self.times.iter().all(|time| (0.0..=MAX_SECONDS).contains(time)),
            format!("give one or more, in seconds from 0 to {MAX_SECONDS}, as in [0.5, 1]"),
        )?;
        require(
            "times",
            ticks.is_sorted_by(|earlier, later| earlier < later),
            "give them in rising order, at least 1/60 s apart".into(),
        )?;
        require(
            "times",
            ticks.len() as u64 * u64::from(width * height) <= MAX_PIXELS,
            format!("the pictures are over {MAX_PIXELS} pixels; give fewer or lower the size"),
        )?;
        require("lead_in", self.lead_in >= MIN_LEAD_IN, format!("give {MIN_LEAD_IN} or more"))?;
        require("tolerance", self.tolerance.is_in_range(), "give numbers from 0 to 1".into())?;
        require(
            "own_baselines",
            self.own_baselines.iter().all(has_text),
            "one is empty; give a part of a driver's name, as in \"NVIDIA\"".into(),
        )?;
        require(
            "timeout",
            self.timeout > 0.0 && self.timeout <= MAX_SECONDS,
            format!("give seconds above 0, up to {MAX_SECONDS}"),
        )
    }
}
