//! The name and the versions under which a value is saved.

use super::text;
use serde::de::DeserializeOwned;

type Upgrade<D> = Box<dyn Fn(&str) -> Result<D, String> + Send + Sync>;

/// How saved games hold a `D`. A plain name stands for version 1 of that name.
///
/// A new field with `#[serde(default)]` needs no new version. For any other change, keep the old
/// type under another name, raise the version and say how the old becomes the new.
#[must_use]
pub struct SaveFormat<D> {
    pub(super) name: &'static str,
    pub(super) version: u32,
    upgrades: Vec<(u32, Upgrade<D>)>,
}

impl<D: DeserializeOwned> SaveFormat<D> {
    /// Version 1. The name stands in players' files, so it must never change.
    pub fn new(name: &'static str) -> Self {
        Self { name, version: 1, upgrades: Vec::new() }
    }

    /// Sets the version that the game writes.
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Reads what an older version saved.
    pub fn upgrade_from<Old: DeserializeOwned>(
        mut self,
        version: u32,
        upgrade: impl Fn(Old) -> D + Send + Sync + 'static,
    ) -> Self {
        self.upgrades.push((version, Box::new(move |old| text::read(old).map(&upgrade))));
        self
    }

    /// The error is the problem and the repair.
    pub(super) fn read(&self, version: u32, saved: &str) -> Result<D, String> {
        let upgrade = self.upgrades.iter().find(|(from, _)| *from == version);
        let value = match upgrade {
            _ if version == self.version => text::read(saved),
            Some((_, upgrade)) => upgrade(saved),
            None => {
                let repair = match version > self.version {
                    true => "update the game",
                    false => "load it with the older game, or add `SaveFormat::upgrade_from`",
                };
                return Err(format!(
                    "it has version {version}, and this game {}; {repair}",
                    self.version
                ));
            }
        };
        value.map_err(|problem| format!("{problem}; mend it, or use another save"))
    }
}

impl<D: DeserializeOwned> From<&'static str> for SaveFormat<D> {
    fn from(name: &'static str) -> Self {
        Self::new(name)
    }
}
