//! Samples, from a file or from code.

mod container;
mod file;

use bunraku::{Error, Result};
use kira::Frame;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Once, OnceLock},
};

/// The sample rate of generated sounds and of captures.
pub(crate) const RATE: u32 = 48_000;
/// 23 minutes at that rate, in 512 MiB.
const MOST_FRAMES: usize = 1 << 26;

struct Shared {
    path: PathBuf,
    outcome: OnceLock<Result<StaticSoundData, String>>,
    warning: Once,
}

/// A recording, which may still be on its way from a file. Clones share it, and are equal.
#[derive(Clone)]
pub struct Sound(Arc<Shared>);

impl Sound {
    /// Starts to read a WAV or Ogg Vorbis file on another thread. It can be played at once, and
    /// begins when it is there. If it is faulty, playing it logs one warning and nothing more.
    pub fn load(path: impl AsRef<Path>) -> Self {
        let sound = Self::named(path.as_ref(), OnceLock::new());
        let shared = Arc::clone(&sound.0);
        let read = move || _ = shared.outcome.set(file::read(&shared.path));
        if let Err(error) = std::thread::Builder::new().name("loader".into()).spawn(read) {
            _ = sound.0.outcome.set(Err(format!("no thread could read it: {error}")));
        }
        sound
    }

    /// Mono samples from -1 to 1, of which `rate` last a second.
    pub fn from_samples(rate: u32, samples: impl IntoIterator<Item = f32>) -> Result<Self> {
        Self::from_frames(rate, samples.into_iter().map(|sample| [sample; 2]))
    }

    /// As [`Self::from_samples`], with a left and a right sample for each instant.
    pub fn from_frames(rate: u32, frames: impl IntoIterator<Item = [f32; 2]>) -> Result<Self> {
        let frames = frames.into_iter().take(MOST_FRAMES + 1);
        let frames = frames.map(|[left, right]| Frame::new(left, right)).collect();
        let settings = StaticSoundSettings::new();
        let data = check(StaticSoundData { sample_rate: rate, frames, settings, slice: None });
        let data = data.map_err(|problem| Error::other(format!("a generated sound: {problem}")))?;
        Ok(Self::named("generated".as_ref(), Ok(data).into()))
    }

    /// Calls `wave` with each time in seconds, in order, 48,000 times a second.
    pub fn from_fn(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Result<Self> {
        let count = (f64::from(seconds) * f64::from(RATE)).round() as usize;
        if count > MOST_FRAMES {
            return Err(Error::other(format!("a generated sound: {}", too_long())));
        }
        Self::from_samples(RATE, (0..count).map(|index| wave(index as f32 / RATE as f32)))
    }

    /// Blocks until its file is read, and gives that file's error.
    pub fn wait(self) -> Result<Self> {
        match self.0.outcome.wait() {
            Ok(_) => Ok(self),
            Err(problem) => {
                Err(Error::File { path: self.0.path.clone(), problem: problem.clone() })
            }
        }
    }

    /// Whether its file is still being read.
    pub fn is_loading(&self) -> bool {
        self.0.outcome.get().is_none()
    }

    /// Its length in seconds, once it has been read.
    pub fn duration(&self) -> Option<f32> {
        Some(self.0.outcome.get()?.as_ref().ok()?.duration().as_secs_f32())
    }

    /// Blocks until its file is read. A fault is logged the first time.
    pub(crate) fn data(&self) -> Option<&StaticSoundData> {
        let warn = |problem: &&String| {
            self.0.warning.call_once(|| log::warn!("{}: {problem}", self.0.path.display()));
        };
        self.0.outcome.wait().as_ref().inspect_err(warn).ok()
    }

    fn named(path: &Path, outcome: OnceLock<Result<StaticSoundData, String>>) -> Self {
        Self(Arc::new(Shared { path: path.to_owned(), outcome, warning: Once::new() }))
    }
}

impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sound").field(&self.0.path).field(&self.duration()).finish()
    }
}

fn too_long() -> String {
    format!("it has over {MOST_FRAMES} samples a channel; cut it into parts")
}

fn check_rate(rate: u32) -> Result<(), String> {
    if (1000..=384_000).contains(&rate) {
        return Ok(());
    }
    Err(format!("its sample rate is {rate}; use one from 1000 to 384000"))
}

fn check(data: StaticSoundData) -> Result<StaticSoundData, String> {
    check_rate(data.sample_rate)?;
    let is_wild = |frame: &Frame| !(frame.left.abs() <= 1000.0 && frame.right.abs() <= 1000.0);
    match (data.frames.len(), data.frames.iter().position(is_wild)) {
        (0, _) => Err("it has no samples; give it at least one".into()),
        (count, _) if count > MOST_FRAMES => Err(too_long()),
        (_, Some(index)) => {
            Err(format!("sample {index} is far out of range; keep all from -1 to 1"))
        }
        _ => Ok(data),
    }
}
