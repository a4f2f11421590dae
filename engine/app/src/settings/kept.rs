//! The settings that outlast a scene, and the player's file of them.

use super::{Settings, preset};
use crate::{
    Context, Result,
    user_folder::refuse_to_replace,
    versioned::{VersionedFile, text_lines},
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

const FILE_NAME: &str = "settings.toml";

/// Values as text, by key.
type Values = BTreeMap<String, String>;

/// What one scene's settings hand to the next.
pub(crate) struct HandedSettings {
    chosen: Values,
    kept: Values,
    presets: Vec<PathBuf>,
}

impl Settings {
    /// What has been set so far is the scene's own, and ends with it.
    pub(crate) fn take_as_defaults(&mut self) {
        self.chosen.clear();
        self.defaults.clear();
    }

    pub(crate) fn for_next_scene(&mut self) -> HandedSettings {
        let mut chosen = self.chosen.clone();
        for setting in self.list() {
            chosen.entry(setting.key).and_modify(|value| *value = setting.value);
        }
        HandedSettings { chosen, kept: self.kept(), presets: self.presets.clone() }
    }

    /// Keys that this scene lacks wait for one that has them.
    pub(crate) fn take_over(&mut self, handed: HandedSettings) {
        for (key, value) in handed.chosen.iter().chain(&handed.kept) {
            self.set(key, value).ok();
        }
        (self.chosen, self.kept_elsewhere) = (handed.chosen, handed.kept);
        self.presets = handed.presets;
    }

    fn kept(&mut self) -> Values {
        let mut values = self.kept_elsewhere.clone();
        for section in self.sections.iter_mut().filter(|section| section.is_kept()) {
            let name = section.name();
            for field in section.any_fields() {
                values.insert(format!("{name}.{}", field.name()), field.value());
            }
        }
        values
    }

    /// Reads the player's file and checks it, without changing anything.
    fn read_kept(&mut self, path: &Path) -> Result<Values> {
        if !path.exists() {
            return Ok(Values::new());
        }
        let file = VersionedFile::load(path, preset::VERSION)?;
        let (now, chosen, defaults) = (self.list(), self.chosen.clone(), self.defaults.clone());
        let mut values = Values::new();
        for (key, value, span) in preset::assignments(&file)? {
            if let Some(old) = now.iter().find(|setting| setting.key == key) {
                self.set(&key, &value).map_err(|error| file.error_at(span.start, error))?;
                self.put_back(&key, &old.value);
                self.chosen.clone_from(&chosen);
                self.defaults.clone_from(&defaults);
            }
            values.insert(key, value);
        }
        Ok(values)
    }
}

impl Context {
    /// Writes the [kept](crate::Section::KEPT) sections to `settings.toml` in the
    /// [user's folder](Self::user_folder), for the next time that the game is played. It refuses to
    /// replace a damaged file. Show its error to the player: it is no reason to end the game.
    pub fn save_settings(&mut self) -> Result<()> {
        let path = self.user_folder()?.join(FILE_NAME);
        let mut values = self.settings.read_kept(&path).map_err(refuse_to_replace)?;
        values.extend(self.settings.kept());
        let text = format!("version = {}\n{}", preset::VERSION, text_lines(&values));
        Ok(bunraku_assets::write_file(&path, text.as_bytes())?)
    }

    /// What was set by key before, as on a command line, stays.
    pub(crate) fn read_settings(&mut self, folder: &Path) {
        match self.settings.read_kept(&folder.join(FILE_NAME)) {
            Ok(mut kept) => {
                let chosen = self.settings.chosen.clone();
                kept.retain(|key, _| !chosen.contains_key(key));
                let known = self.settings.list();
                for (key, value) in &kept {
                    self.settings.set(key, value).ok();
                }
                kept.retain(|key, _| known.iter().all(|setting| setting.key != *key));
                self.settings.kept_elsewhere = kept;
            }
            Err(error) => log::warn!("{error}. The game's own settings hold until it is mended"),
        }
    }
}
