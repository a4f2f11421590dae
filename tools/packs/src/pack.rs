//! What each pack holds, and where that comes from. The lists are in `packs/`.

use bunraku::{Error, Result};
use ring::digest::{SHA256, digest};
use serde::Deserialize;
use std::{fs, path::Path};

const BUILT_IN: [&str; 5] = [
    include_str!("../packs/makehuman.toml"),
    include_str!("../packs/kaykit-adventurers.toml"),
    include_str!("../packs/kaykit-skeletons.toml"),
    include_str!("../packs/animation-library.toml"),
    include_str!("../packs/fox.toml"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pack {
    pub(crate) name: String,
    pub(crate) about: String,
    /// Within the folder of packs.
    pub(crate) folder: String,
    pub(crate) licence: String,
    pub(crate) credit: String,
    pub(crate) origins: Vec<Origin>,
}

/// One commit of a GitHub repository.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Origin {
    pub(crate) repository: String,
    pub(crate) commit: String,
    /// What comes before a file's `path` in the repository.
    pub(crate) prefix: String,
    pub(crate) files: Vec<File>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    /// Within the pack's folder.
    pub(crate) path: String,
    pub(crate) bytes: u64,
    pub(crate) sha256: String,
    /// The whole path in the repository, where `prefix` and `path` do not give it.
    pub(crate) upstream: Option<String>,
}

impl Pack {
    pub(crate) fn built_in() -> Result<Vec<Self>> {
        BUILT_IN.iter().map(|text| toml::from_str(text).map_err(Error::other)).collect()
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = (&Origin, &File)> {
        self.origins.iter().flat_map(|origin| origin.files.iter().map(move |file| (origin, file)))
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.files().map(|(_, file)| file.bytes).sum()
    }

    /// The files that are absent from the folder of packs `root`, or differ from their checksum.
    pub(crate) fn lacking(&self, root: &Path) -> Vec<(&Origin, &File)> {
        let folder = root.join(&self.folder);
        self.files().filter(|(_, file)| !file.is_in(&folder)).collect()
    }
}

impl File {
    pub(crate) fn is_in(&self, folder: &Path) -> bool {
        let path = folder.join(&self.path);
        fs::metadata(&path).is_ok_and(|it| it.is_file() && it.len() == self.bytes)
            && fs::read(&path).is_ok_and(|content| self.check(&content).is_ok())
    }

    /// Says how `content` differs from the file.
    pub(crate) fn check(&self, content: &[u8]) -> Result<(), String> {
        let (length, due) = (content.len() as u64, self.bytes);
        if length == due && sha256(content) == self.sha256 {
            Ok(())
        } else if content.starts_with(b"version https://git-lfs") {
            Err("is a Git LFS pointer, not the file itself".into())
        } else if length > due {
            Err(format!("is longer than its {due} bytes"))
        } else if length < due {
            Err(format!("ends after {length} of its {due} bytes"))
        } else {
            Err(format!("has the SHA-256 {}, not {}", sha256(content), self.sha256))
        }
    }
}

pub(crate) fn sha256(content: &[u8]) -> String {
    digest(&SHA256, content).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
