//! Presets: TOML files of settings.

use super::Settings;
use crate::{Result, versioned::VersionedFile};
use std::{ops::Range, path::Path};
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
        let file = VersionedFile::open(path.as_ref(), VERSION)?;
        let (before, chosen) = (self.list(), self.chosen.clone());
        for (key, value, span) in assignments(&file)? {
            if let Err(error) = self.set(&key, &value) {
                // A value that code had put out of range stays as the preset left it.
                before.iter().for_each(|old| drop(self.set(&old.key, &old.value)));
                self.chosen = chosen;
                return Err(file.error_at(span.start, error));
            }
        }
        Ok(())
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
