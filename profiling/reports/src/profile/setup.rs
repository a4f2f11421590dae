//! What ran, and on what.

use bunraku::{Headless, zones};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    num::NonZero,
    path::Path,
    process::Command,
};

/// The circumstances of a capture.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// The scene's name.
    pub scene: String,
    /// The game's git commit, with `-dirty` after it if tracked files had changed.
    pub commit: Option<String>,
    /// The engine's version.
    pub engine: String,
    /// The picture's size in pixels.
    pub size: [u32; 2],
    /// The game's seed.
    pub seed: u64,
    /// The tick that the first frame shows.
    pub first_tick: u64,
    /// The name of the input script.
    pub input: Option<String>,
    /// The device's name.
    pub device: String,
    /// The driver's name and version.
    pub driver: String,
    /// Whether the driver draws on the processor.
    pub is_software: bool,
    /// The operating system and the processor's architecture.
    pub platform: String,
    /// How many threads the machine runs at once.
    pub cores: usize,
    /// Whether the build had debug assertions.
    pub is_debug_build: bool,
    /// Whether validation was on.
    pub is_validating: bool,
    /// Whether Tracy listened, which adds to each zone.
    pub has_tracy: bool,
    /// Whether zones have true processor times, and not elapsed ones.
    pub has_thread_clock: bool,
    /// Every setting's value at the first frame.
    pub settings: BTreeMap<String, String>,
}

impl Setup {
    pub(crate) fn of(game: &mut Headless, scene: &str, input: Option<&str>) -> Self {
        let settings = game.app.context.settings.list().into_iter();
        let device = game.device().info();
        Self {
            scene: scene.into(),
            commit: game_commit(),
            engine: env!("CARGO_PKG_VERSION").into(),
            size: game.size(),
            seed: game.app.seed(),
            first_tick: game.app.ticks() + 1,
            input: input.map(Into::into),
            device: device.name.clone(),
            driver: device.driver.clone(),
            is_software: device.is_software,
            platform: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            cores: std::thread::available_parallelism().map_or(1, NonZero::get),
            is_debug_build: cfg!(debug_assertions),
            is_validating: game.device().is_validating(),
            has_tracy: zones::Tracy::is_running(),
            has_thread_clock: zones::has_thread_clock(),
            settings: settings.map(|setting| (setting.key, setting.value)).collect(),
        }
    }

    /// All that should be equal in two captures that are compared, but for the settings.
    pub(crate) fn conditions(&self) -> [(&'static str, String); 13] {
        let choose = |is, yes: &str, no: &str| String::from(if is { yes } else { no });
        [
            ("scene", self.scene.clone()),
            ("size", format!("{}x{}", self.size[0], self.size[1])),
            ("seed", self.seed.to_string()),
            ("first tick", self.first_tick.to_string()),
            ("input", self.input.clone().unwrap_or("none".into())),
            ("device", self.device.clone()),
            ("driver", self.driver.clone()),
            ("platform", self.platform.clone()),
            ("cores", self.cores.to_string()),
            ("build", choose(self.is_debug_build, "debug", "release")),
            ("validation", choose(self.is_validating, "on", "off")),
            ("Tracy", choose(self.has_tracy, "on", "off")),
            ("zone clock", choose(self.has_thread_clock, "thread time", "elapsed time")),
        ]
    }

    /// A sentence for each condition or setting that is not the same in `later`.
    pub(crate) fn differences(&self, later: &Self) -> Vec<String> {
        let conditions = self.conditions().into_iter().zip(later.conditions());
        let conditions = conditions.map(|((name, a), (_, b))| (name.to_owned(), a, b));
        let keys: BTreeSet<_> = self.settings.keys().chain(later.settings.keys()).collect();
        let settings = keys.into_iter().map(|key| {
            let value = |setup: &Self| setup.settings.get(key).cloned().unwrap_or("absent".into());
            (format!("setting {key}"), value(self), value(later))
        });
        let differing = conditions.chain(settings).filter(|(_, a, b)| a != b);
        differing.map(|(name, a, b)| format!("{name} differs: {a:?}, then {b:?}")).collect()
    }
}

/// Of the repository that holds the running program, as one's `target` does, or else the
/// current folder.
fn game_commit() -> Option<String> {
    let program = std::env::current_exe().ok();
    let folders = program.as_deref().and_then(Path::parent).into_iter().chain([Path::new(".")]);
    folders.into_iter().find_map(commit_of)
}

fn commit_of(folder: &Path) -> Option<String> {
    let git = |arguments: &[&str]| {
        let mut command = Command::new("git");
        let output =
            command.arg("--no-optional-locks").args(arguments).current_dir(folder).output();
        let output = output.ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    let commit = git(&["rev-parse", "HEAD"])?;
    let is_dirty = !git(&["status", "--porcelain", "--untracked-files=no"])?.is_empty();
    Some(if is_dirty { commit + "-dirty" } else { commit })
}
