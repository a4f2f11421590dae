//! Drawings that are written as rows of letters, one letter to a colour.

use crate::{
    Piece, SpriteSetBuilder,
    import::{Bitmap, pack},
};
use bunraku::{Error, Result};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

pub(super) type Table<T> = BTreeMap<String, T>;

/// Parses a file of the folder `art`, or returns its error from the calling function.
macro_rules! art {
    ($file:literal) => {
        toml::from_str(include_str!(concat!("../../art/", $file)))
            .map_err(|error| bunraku::Error::other(format!("art/{}: {error}", $file)))?
    };
}
pub(super) use art;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Drawing {
    /// From its top left corner.
    pivot: [i32; 2],
    /// From the pivot.
    #[serde(default)]
    points: Table<[i32; 2]>,
    texels: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Colors {
    letters: BTreeMap<char, u32>,
    teams: Table<BTreeMap<char, u32>>,
}

/// Drawings by name, and which of them some piece shows.
pub(super) struct Kit {
    drawings: Table<Drawing>,
    used: BTreeSet<String>,
}

impl Kit {
    pub(super) fn of(files: impl IntoIterator<Item = Table<Drawing>>) -> Self {
        Self { drawings: files.into_iter().flatten().collect(), used: BTreeSet::new() }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.drawings.contains_key(name)
    }

    pub(super) fn point(&self, drawing: &str, point: &str) -> Result<[i32; 2]> {
        named(&named(&self.drawings, drawing)?.points, point).copied()
    }

    /// A drawing with its pivot `at` a place, about which it may be mirrored.
    pub(super) fn piece(&mut self, name: &str, at: [i32; 2], is_mirrored: bool) -> Result<Piece> {
        let drawing = named(&self.drawings, name)?;
        self.used.insert(name.into());
        let (piece, [x, y]) = (Piece::new(name, at), drawing.pivot);
        Ok(if is_mirrored {
            piece.flip_x().turned(0.0, [drawing.width() as i32 - x, y])
        } else {
            piece.turned(0.0, [x, y])
        })
    }

    /// Gives a set the drawings that were used as its tiles, and the teams as its palettes.
    pub(super) fn paint(&self, set: &mut SpriteSetBuilder) -> Result<()> {
        let colors: Colors = art!("colors.toml");
        let mut tiles = Vec::new();
        for name in &self.used {
            let bitmap = self.drawings[name].bitmap(&colors);
            tiles.push((name.clone(), bitmap.map_err(|it| Error::other(format!("{name}: {it}")))?));
        }
        for (team, letters) in &colors.teams {
            let swaps = letters.iter().map(|(letter, to)| Ok((colors.of(*letter)?, rgb(*to))));
            set.palette(team, swaps.collect::<Result<Vec<_>, String>>().map_err(Error::other)?);
        }
        pack(set, "parts", &tiles)
    }
}

impl Drawing {
    fn width(&self) -> usize {
        self.texels.lines().next().map_or(0, str::len)
    }

    fn bitmap(&self, colors: &Colors) -> Result<Bitmap, String> {
        let mut bitmap = Bitmap::empty(self.width(), self.texels.lines().count());
        for (y, row) in self.texels.lines().enumerate() {
            if row.len() != bitmap.width {
                return Err(format!("row {} is not as long as the first", y + 1));
            }
            for (texel, letter) in bitmap.row_mut(y).iter_mut().zip(row.chars()) {
                if letter != '.' {
                    let [red, green, blue] = colors.of(letter)?;
                    *texel = [red, green, blue, u8::MAX];
                }
            }
        }
        Ok(bitmap)
    }
}

impl Colors {
    fn of(&self, letter: char) -> Result<[u8; 3], String> {
        let color = self.letters.get(&letter).copied().map(rgb);
        color.ok_or_else(|| format!("the letter {letter:?} is not in art/colors.toml"))
    }
}

fn rgb(hex: u32) -> [u8; 3] {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

pub(super) fn named<'a, T>(table: &'a Table<T>, name: &str) -> Result<&'a T> {
    table.get(name).ok_or_else(|| Error::other(format!("the built-in art has no {name:?}")))
}
