//! The player's file of bindings.

use super::{Button, bindings::Table, script_text::bindings_lines};
use crate::{Context, Result, user_folder::refuse_to_replace, versioned::VersionedFile};
use serde::Deserialize;
use std::{collections::BTreeMap, path::Path};

const VERSION: u32 = 1;
const FILE_NAME: &str = "bindings.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BindingsFile {
    #[serde(rename = "version")]
    _version: u32,
    bindings: BTreeMap<String, Entry>,
}

/// A control's buttons, or the controls of an axis: without quotes, TOML reads `move.up` as a table.
enum Entry {
    Buttons(Vec<Button>),
    Axis(Table),
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::{self, IntoDeserializer, value};
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Entry;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("a list of buttons, as in [\"Space\", \"PadSouth\"]")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Entry, E> {
                Button::deserialize(name.into_deserializer()).map(|it| Entry::Buttons(vec![it]))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Entry, A::Error> {
                Vec::deserialize(value::SeqAccessDeserializer::new(list)).map(Entry::Buttons)
            }

            fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Entry, A::Error> {
                Table::deserialize(value::MapAccessDeserializer::new(table)).map(Entry::Axis)
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}

impl Context {
    /// Writes the bindings that differ from the game's own to `bindings.toml` in the
    /// [user's folder](Self::user_folder). It refuses to replace a damaged file. Show its error to
    /// the player: it is no reason to end the game.
    pub fn save_bindings(&mut self) -> Result<()> {
        let path = self.user_folder()?.join(FILE_NAME);
        read(&path).map_err(refuse_to_replace)?;
        let lines = bindings_lines(&self.input.bindings.choices());
        let text = format!("version = {VERSION}\n\n[bindings]\n{lines}");
        bunraku_assets::write_file(&path, text.as_bytes())?;
        self.input.bindings.file_problem = None;
        Ok(())
    }

    pub(crate) fn read_bindings(&mut self, folder: &Path) {
        let read = read(&folder.join(FILE_NAME));
        let bindings = &mut self.input.bindings;
        bindings.file_problem = read.as_ref().err().map(ToString::to_string);
        match read {
            Ok(Some(choices)) => bindings.adopt(choices),
            Ok(None) => {}
            Err(error) => log::warn!("{error}. The game's own bindings hold until it is mended"),
        }
    }
}

fn read(path: &Path) -> Result<Option<Table>> {
    if !path.exists() {
        return Ok(None);
    }
    let file: BindingsFile = VersionedFile::load(path, VERSION)?.parse()?;
    let mut choices = Table::new();
    for (name, entry) in file.bindings {
        match entry {
            Entry::Buttons(buttons) => _ = choices.insert(name, buttons),
            Entry::Axis(parts) => {
                choices.extend(parts.into_iter().map(|(part, it)| (format!("{name}.{part}"), it)));
            }
        }
    }
    Ok(Some(choices))
}
