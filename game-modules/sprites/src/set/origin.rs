//! Where a set came from and what code did to it since, so that it can be made again.

use super::{SpriteSet, SpriteSetBuilder};
use crate::Aseprite;
use bunraku::{
    Error, Result,
    assets::{AssetError, Image},
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(Clone, Debug)]
pub(crate) enum Reader {
    Stored,
    Imported,
    /// With the layers that code has shown or hidden.
    Aseprite(Vec<(String, bool)>),
}

/// It takes no part in comparing builders.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    pub(crate) sheet_files: Vec<PathBuf>,
    /// The file, and the parts as it gave them.
    read: Option<Arc<(PathBuf, Reader, SpriteSetBuilder)>>,
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

pub(crate) struct Recipe {
    /// The main one comes first.
    pub(crate) files: Vec<PathBuf>,
    reader: Reader,
    /// The parts that code added or changed.
    parts: SpriteSetBuilder,
    keeps_scale: bool,
    keeps_directions: bool,
}

impl SpriteSetBuilder {
    pub(crate) fn load_sheet(&mut self, file: PathBuf) -> Result<Image, AssetError> {
        let image = Image::load(&file);
        self.origin.sheet_files.push(file);
        image
    }

    /// Notes that all of it is what `file` holds.
    pub(crate) fn read_from(mut self, file: &Path, reader: Reader) -> Self {
        self.origin.read = Some(Arc::new((file.to_owned(), reader, self.clone())));
        self
    }

    pub(super) fn recipe(&self) -> Option<Recipe> {
        let (file, reader, read) = self.origin.read.as_deref()?;
        let none = BTreeMap::new();
        let variants = self.variants.iter().map(|(name, sequences)| {
            (name.clone(), changed(sequences, read.variants.get(name).unwrap_or(&none)))
        });
        let parts = Self {
            sheets: changed(&self.sheets, &read.sheets),
            tiles: changed(&self.tiles, &read.tiles),
            frames: changed(&self.frames, &read.frames),
            sequences: changed(&self.sequences, &read.sequences),
            variants: variants.filter(|(_, sequences)| !sequences.is_empty()).collect(),
            palettes: changed(&self.palettes, &read.palettes),
            origin: Origin::default(),
            ..*self
        };
        Some(Recipe {
            files: [file].into_iter().chain(&self.origin.sheet_files).cloned().collect(),
            reader: reader.clone(),
            parts,
            keeps_scale: self.texels_per_metre != read.texels_per_metre,
            keeps_directions: self.directions != read.directions,
        })
    }
}

fn changed<T: Clone + PartialEq>(
    now: &BTreeMap<String, T>,
    read: &BTreeMap<String, T>,
) -> BTreeMap<String, T> {
    let changed = now.iter().filter(|(name, part)| read.get(*name) != Some(part));
    changed.map(|(name, part)| (name.clone(), part.clone())).collect()
}

impl Recipe {
    /// Reads the files again, and puts the parts that code gave over theirs.
    pub(crate) fn make(&self) -> Result<Arc<SpriteSet>> {
        let (file, parts) = (&self.files[0], self.parts.clone());
        let mut set = match &self.reader {
            Reader::Stored => SpriteSetBuilder::load(file)?,
            Reader::Imported => SpriteSetBuilder::import(file)?,
            Reader::Aseprite(switched) => {
                let mut art = Aseprite::load(file)?;
                for (layer, is_visible) in switched {
                    art.set_layer_visible(layer, *is_visible)?;
                }
                art.builder()?
            }
        };
        if self.keeps_scale {
            set.texels_per_metre = parts.texels_per_metre;
        }
        if self.keeps_directions {
            set.directions = parts.directions;
        }
        set.sheets.extend(parts.sheets);
        set.tiles.extend(parts.tiles);
        set.frames.extend(parts.frames);
        set.sequences.extend(parts.sequences);
        set.palettes.extend(parts.palettes);
        for (name, sequences) in parts.variants {
            set.variants.entry(name).or_default().extend(sequences);
        }
        set.build().map_err(|error| Error::File { path: file.clone(), problem: error.to_string() })
    }
}
