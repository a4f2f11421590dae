//! The stored pictures and hashes of one case.

use crate::{Case, png};
use bunraku::VersionedFile;
use bunraku::{
    Error, Result,
    assets::{Image, write_file},
};
use image::codecs::png::CompressionType;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

const VERSION: u32 = 1;
const TICKS_PER_SECOND: f64 = 60.0;

/// The parts of a state hash in hexadecimal, by name.
pub(crate) type Hashes = BTreeMap<String, String>;
/// By the label of their instant.
pub(crate) type HashesByTime = BTreeMap<String, Hashes>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StateFile {
    version: u32,
    at: HashesByTime,
}

/// Where one case's baselines are, for one driver. Every driver shares the hashes.
pub(crate) struct Baseline {
    pictures: PathBuf,
    pub(crate) state: PathBuf,
}

/// Names an instant, as in `0.5s`. No two ticks share a label.
pub(crate) fn label(tick: u64) -> String {
    format!("{}s", (tick as f64 / TICKS_PER_SECOND * 1e3).round() / 1e3)
}

/// A folder name that every system takes and that leads nowhere else.
pub(crate) fn folder_name(name: &str) -> String {
    let escape = |letter: char| {
        if letter.is_alphanumeric() || "-_".contains(letter) {
            letter.to_string()
        } else {
            letter.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect()
        }
    };
    name.chars().map(escape).collect()
}

impl Baseline {
    /// `device` is the name of the device and of its driver.
    pub(crate) fn new(root: &Path, case: &Case, device: &str) -> Self {
        let (folder, device) = (root.join(folder_name(&case.name)), device.to_lowercase());
        let mut drivers = case.own_baselines.iter().map(|driver| driver.trim().to_lowercase());
        let pictures = match drivers.find(|driver| device.contains(driver)) {
            Some(driver) => folder.join(folder_name(&driver.replace([' ', '.'], "-"))),
            None => folder.clone(),
        };
        Self { pictures, state: folder.join("state.toml") }
    }

    pub(crate) fn picture_path(&self, tick: u64) -> PathBuf {
        self.pictures.join(format!("{}.png", label(tick)))
    }

    pub(crate) fn picture(&self, tick: u64) -> Result<Option<Image>> {
        let path = self.picture_path(tick);
        Ok(path.exists().then(|| Image::load(&path)).transpose()?)
    }

    pub(crate) fn save_picture(&self, tick: u64, picture: &Image) -> Result<()> {
        Ok(write_file(&self.picture_path(tick), &png::encode(picture, CompressionType::Best)?)?)
    }

    /// Removes the pictures of instants that the case no longer has, and returns their paths.
    pub(crate) fn remove_stale_pictures(&self, case: &Case) -> Result<Vec<PathBuf>> {
        let kept: Vec<_> = case.ticks().map(|tick| self.picture_path(tick)).collect();
        let entries = self.pictures.read_dir().into_iter().flatten().flatten();
        let mut stale: Vec<_> = entries.map(|entry| entry.path()).collect();
        stale.retain(|path| is_picture_name(path) && !kept.contains(path));
        stale.sort();
        for path in &stale {
            std::fs::remove_file(path).map_err(|error| Error::File {
                path: path.clone(),
                problem: format!("cannot be removed ({error}); check its permissions"),
            })?;
        }
        Ok(stale)
    }

    pub(crate) fn hashes(&self) -> Result<Option<HashesByTime>> {
        let read = || Ok(VersionedFile::load(&self.state, VERSION)?.parse::<StateFile>()?.at);
        self.state.exists().then(read).transpose()
    }

    pub(crate) fn save_hashes(&self, at: HashesByTime) -> Result<()> {
        let text = toml::to_string(&StateFile { version: VERSION, at }).map_err(Error::other)?;
        Ok(write_file(&self.state, text.as_bytes())?)
    }
}

fn is_picture_name(path: &Path) -> bool {
    let seconds = path.file_name().and_then(|name| name.to_str()?.strip_suffix("s.png"));
    seconds.is_some_and(|seconds| seconds.parse::<f64>().is_ok_and(f64::is_finite))
}
