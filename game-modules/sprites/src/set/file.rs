//! The stored form of a set: a TOML file, and a PNG file for each sheet.

use super::{
    Directions, Frame, Sequence, SpriteSet, SpriteSetBuilder, Tile,
    builder::Swaps,
    fault::{Fault, Key, Place, as_key},
    origin::Reader,
};
use bunraku::{Error, Result, VersionedFile, assets::write_file};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::Path, sync::Arc};
use toml::de::{DeTable, DeValue};

const VERSION: u32 = 1;

type Table<T> = BTreeMap<String, T>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Stored {
    #[serde(rename = "version")]
    _version: u32,
    texels_per_metre: Option<f32>,
    directions: Directions,
    sheets: Table<String>,
    tiles: Table<Tile>,
    palettes: Table<Table<String>>,
    frames: Table<Frame>,
    sequences: Table<Sequence>,
    variants: Table<Table<Sequence>>,
}

impl SpriteSet {
    /// Reads a stored set and its sheets. An error names the file, the line and the part.
    pub fn load(path: impl AsRef<Path>) -> Result<Arc<Self>> {
        Ok(Arc::new(read(path.as_ref())?.1))
    }
}

impl SpriteSetBuilder {
    /// As [`SpriteSet::load`], to add to the set.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(read(path.as_ref())?.0)
    }

    /// Writes the set as text, and beside it a PNG file for each sheet. Nothing is written of a
    /// set that does not build.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.build()?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut sheets = Table::<String>::new();
        for name in self.sheets.keys() {
            let plain = name.replace(|letter: char| !letter.is_alphanumeric(), "-").to_lowercase();
            let mut file = format!("{stem}.{plain}.png");
            if sheets.values().any(|taken| *taken == file) {
                file = format!("{stem}.{plain}.{}.png", sheets.len());
            }
            sheets.insert(name.clone(), file);
        }
        let text = self.text(&sheets)?;
        for (image, file) in self.sheets.values().zip(sheets.values()) {
            image.save_png(path.with_file_name(file))?;
        }
        Ok(write_file(path, text.as_bytes())?)
    }

    fn text(&self, sheets: &Table<String>) -> Result<String> {
        let mut text = format!("version = {VERSION}\n");
        text += &entry("texels_per_metre", &self.texels_per_metre)?;
        text += &entry("directions", &self.directions)?;
        text += &format!("\n[sheets]\n{}", entries("", sheets)?);
        text += &format!("\n[tiles]\n{}", entries("", &self.tiles)?);
        for (name, swaps) in &self.palettes {
            let hex = |[r, g, b]: &[u8; 3]| format!("#{r:02x}{g:02x}{b:02x}");
            let swaps = swaps.iter().map(|(from, to)| (hex(from), hex(to))).collect();
            text += &format!("\n[palettes.{}]\n{}", as_key(name), entries("", &swaps)?);
        }
        for (name, frame) in &self.frames {
            text += &format!("\n[frames.{}]\n{}", as_key(name), list("pieces", &frame.pieces)?);
            text += &entries("points.", &frame.points)?;
        }
        for (name, sequence) in &self.sequences {
            text += &sequence_text(&format!("sequences.{}", as_key(name)), sequence)?;
        }
        for (variant, sequences) in &self.variants {
            for (name, sequence) in sequences {
                let table = format!("variants.{}.{}", as_key(variant), as_key(name));
                text += &sequence_text(&table, sequence)?;
            }
        }
        Ok(text)
    }
}

fn sequence_text(table: &str, sequence: &Sequence) -> Result<String> {
    let mut text = format!("\n[{table}]\n{}", entry("playback", &sequence.playback)?);
    if let Some(directions) = &sequence.directions {
        text += &entry("directions", directions)?;
    }
    if let Some(then) = &sequence.then {
        text += &entry("then", then)?;
    }
    if sequence.leap != 0.0 {
        text += &entry("leap", &sequence.leap)?;
    }
    Ok(text + &list("steps", &sequence.steps)?)
}

fn inline(value: &impl Serialize) -> Result<String> {
    let mut text = String::new();
    value.serialize(toml::ser::ValueSerializer::new(&mut text)).map_err(Error::other)?;
    Ok(text)
}

fn entry(key: &str, value: &impl Serialize) -> Result<String> {
    Ok(format!("{key} = {}\n", inline(value)?))
}

fn entries(prefix: &str, table: &Table<impl Serialize>) -> Result<String> {
    table.iter().map(|(name, value)| entry(&format!("{prefix}{}", as_key(name)), value)).collect()
}

fn list(key: &str, values: &[impl Serialize]) -> Result<String> {
    let lines = values.iter().map(|value| Ok(format!("  {},\n", inline(value)?)));
    Ok(format!("{key} = [\n{}]\n", lines.collect::<Result<String>>()?))
}

fn read(path: &Path) -> Result<(SpriteSetBuilder, SpriteSet)> {
    let file = VersionedFile::load(path, VERSION)?;
    let located = |fault: Fault| file.error_at(offset_of(&fault.place, file.text()), fault);
    let builder = builder_of(file.parse()?, path).map_err(located)?.read_from(path, Reader::Stored);
    let set = builder.compile().map_err(located)?;
    Ok((builder, set))
}

fn builder_of(stored: Stored, path: &Path) -> Result<SpriteSetBuilder, Fault> {
    let Stored { directions, tiles, frames, sequences, variants, .. } = stored;
    let mut builder =
        SpriteSetBuilder { directions, tiles, frames, sequences, variants, ..Default::default() };
    builder.texels_per_metre = stored.texels_per_metre.unwrap_or(builder.texels_per_metre);
    let folder = path.parent().unwrap_or(Path::new(""));
    for (name, file) in stored.sheets {
        let image = builder.load_sheet(folder.join(file.replace('\\', "/")));
        let image =
            image.map_err(|error| Place::of("sheets").key(&name).fault(error.to_string()))?;
        builder.sheet(name, image);
    }
    for (name, written) in stored.palettes {
        let mut swaps = Swaps::new();
        for (from, to) in &written {
            let place = Place::of("palettes").key(&name).key(from);
            if swaps.insert(color(from, &place)?, color(to, &place)?).is_some() {
                return Err(place.fault("this colour is swapped twice; remove one"));
            }
        }
        builder.palettes.insert(name, swaps);
    }
    Ok(builder)
}

fn color(text: &str, place: &Place) -> Result<[u8; 3], Fault> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let is_color = digits.len() == 6 && digits.chars().all(|it| it.is_ascii_hexdigit());
    let value = u32::from_str_radix(digits, 16).ok().filter(|_| is_color);
    let wrong = || place.fault(format!("{text:?} is no colour; write one as in \"#3050c0\""));
    let [_, red, green, blue] = value.ok_or_else(wrong)?.to_be_bytes();
    Ok([red, green, blue])
}

/// Where the text has a place, or the nearest value that holds it.
fn offset_of(place: &Place, text: &str) -> usize {
    let Ok(root) = DeTable::parse(text) else { return 0 };
    let root = DeValue::Table(root.into_inner());
    let (mut value, mut offset) = (&root, 0);
    for key in &place.0 {
        let inner = match key {
            Key::Name(name) => value.get(name.as_str()),
            Key::Index(index) => value.get(*index),
        };
        let Some(inner) = inner else { break };
        (value, offset) = (inner.get_ref(), inner.span().start);
    }
    offset
}
