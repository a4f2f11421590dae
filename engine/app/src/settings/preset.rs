//! Presets: TOML files of settings.

use super::{Setting, SettingKind, Settings};
use crate::{
    Result,
    versioned::{VersionedFile, quoted},
};
use std::{
    ops::Range,
    path::{Path, PathBuf},
};
use toml::de::{DeTable, DeValue};

pub(super) const VERSION: u32 = 1;

/// A key, its value as text, and its place in the file.
type Assignment = (String, String, Range<usize>);

impl Settings {
    /// Sets what a preset names and leaves the rest. If any of it is wrong, nothing changes.
    ///
    /// ```toml
    /// version = 1
    /// sun.color = [1.0, 0.8, 0.6]
    ///
    /// [shadows]
    /// cascades = 2
    /// ```
    pub fn load_preset(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let file = VersionedFile::load(path.as_ref(), VERSION)?;
        let (before, chosen, defaults) = (self.list(), self.chosen.clone(), self.defaults.clone());
        for (key, value, span) in assignments(&file)? {
            if let Err(error) = self.set(&key, &value) {
                before.iter().for_each(|old| self.put_back(&old.key, &old.value));
                (self.chosen, self.defaults) = (chosen, defaults);
                return Err(file.error_at(span.start, error));
            }
        }
        self.presets.retain(|other| other != path.as_ref());
        self.presets.push(path.as_ref().into());
        Ok(())
    }

    /// The presets that have been loaded, with the newest last.
    pub fn presets(&self) -> &[PathBuf] {
        &self.presets
    }

    /// The text of a preset that holds the present value of each setting that `includes` picks.
    pub fn preset(&mut self, includes: impl FnMut(&Setting) -> bool) -> String {
        let (mut text, mut last_section) = (format!("version = {VERSION}\n"), String::new());
        for setting in self.list().into_iter().filter(includes) {
            let (section, name) = setting.key.split_once('.').unwrap_or_default();
            if section != last_section {
                text += &format!("\n[{}]\n", toml_key(section));
                last_section = section.into();
            }
            text += &format!("{} = {}\n", toml_key(name), toml_value(&setting));
        }
        text
    }
}

fn toml_key(name: &str) -> String {
    let is_bare = name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if is_bare { name.into() } else { quoted(name) }
}

fn toml_value(setting: &Setting) -> String {
    // Written out, a large number would be read as an integer, and overflow.
    let number = |text: &str| format!("{:?}", text.parse::<f32>().unwrap_or(0.0)).to_lowercase();
    match setting.kind {
        SettingKind::Integer { .. } | SettingKind::Toggle => setting.value.clone(),
        SettingKind::Number { .. } => number(&setting.value),
        SettingKind::Vector { .. } | SettingKind::Color { .. } => {
            format!("[{}]", setting.value.split(',').map(number).collect::<Vec<_>>().join(", "))
        }
        SettingKind::Text | SettingKind::Choice { .. } => quoted(&setting.value),
    }
}

pub(super) fn assignments(file: &VersionedFile) -> Result<Vec<Assignment>> {
    let table = DeTable::parse(file.text()).map_err(|error| file.error_at(0, error.message()))?;
    let mut assignments = Vec::new();
    flatten("", table.get_ref(), file.text(), &mut assignments);
    assignments.retain(|(key, ..)| key != "version");
    Ok(assignments)
}

fn flatten(prefix: &str, table: &DeTable<'_>, source: &str, assignments: &mut Vec<Assignment>) {
    for (name, value) in table {
        let key = format!("{prefix}{}", name.get_ref());
        match value.get_ref() {
            DeValue::Table(inner) => flatten(&format!("{key}."), inner, source, assignments),
            other => {
                let text = as_text(other).unwrap_or_else(|| source[value.span()].into());
                assignments.push((key, text, name.span()));
            }
        }
    }
}

fn as_text(value: &DeValue<'_>) -> Option<String> {
    Some(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).ok()?.to_string()
        }
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Array(items) => {
            items.iter().map(|item| as_text(item.get_ref())).collect::<Option<Vec<_>>>()?.join(",")
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use bunraku_render::{PostSettings, ShadowSettings, SunSettings};

    fn load(settings: &mut Settings, text: &str) -> Result<()> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("dusk.toml"), text).unwrap();
        settings.load_preset(folder.path().join("dusk.toml"))
    }

    #[test]
    fn a_preset_saved_on_windows_merges() {
        let mut settings = Settings::of_engine();
        settings.set("shadows.far", "33").unwrap();
        let text = "\u{feff}version = 1\r\n\"post.anti_aliasing\" = false\r\nsun.color = [\r\n\t1, 0.5, # warm\r\n 0,\r\n]\r\n\r\n[shadows]\r\nsize = 1_024\r\n";
        load(&mut settings, text).unwrap();
        let shadows = settings.get::<ShadowSettings>();
        assert_eq!((shadows.size, shadows.far), (1024, 33.0));
        assert_eq!(settings.get::<SunSettings>().color.to_array(), [1.0, 0.5, 0.0]);
        assert!(!settings.get::<PostSettings>().anti_aliasing);
    }

    #[test]
    fn a_written_preset_gives_back_every_value() {
        let mut settings = Settings::of_engine();
        for (key, value) in [
            ("sky.haze_distance", "1e7"),
            ("sun.color", "0.1,1e-9,1"),
            ("post.tone_curve", "linear"),
            ("shadows.size", "65"),
        ] {
            settings.set(key, value).unwrap();
        }
        let changes = settings.preset(|it| it.value != it.default);
        assert_eq!(changes.matches(" = ").count(), 5, "{changes}");
        for text in [changes, settings.preset(|_| true)] {
            let mut other = Settings::of_engine();
            load(&mut other, &text).unwrap();
            assert_eq!(other.list(), settings.list());
        }
    }

    #[test]
    fn a_faulty_preset_names_its_line_and_changes_nothing() {
        let mut settings = Settings::of_engine();
        let before = settings.list();
        for (text, wanted) in [
            ("version = 1\npost.bloom = 1\n[shadows]\nfarr = 3\n", "line 4: setting shadows.farr"),
            ("version = 1\n\npost.bloom = = 1\n", "line 3"),
            ("post.bloom = 1\n", "add `version = 1`"),
            ("version = 2\n", "update the engine"),
        ] {
            let message = load(&mut settings, text).unwrap_err().to_string();
            assert!(message.contains("dusk.toml") && message.contains(wanted), "{message}");
            assert_eq!(settings.list(), before);
        }
    }
}
