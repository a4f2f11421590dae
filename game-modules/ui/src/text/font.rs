//! Font files, checked once when they are read.

use bunraku::{Error, Result};
use cosmic_text::skrifa::raw::{FontRef, TableProvider, tables::compute_checksum, types::Tag};
use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

pub(super) type FontBytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

const MOST_BYTES: usize = 256 << 20;
const NEEDED_TABLES: [&[u8; 4]; 5] = [b"cmap", b"head", b"hhea", b"hmtx", b"maxp"];
/// A font has its shapes in one of these.
const SHAPE_TABLES: [&[u8; 4]; 5] = [b"glyf", b"CFF ", b"CFF2", b"CBDT", b"sbix"];
/// The first holds the checksum of the whole file, and the second is often left unsummed.
const UNSUMMED_TABLES: [&[u8; 4]; 2] = [b"head", b"DSIG"];

/// A TrueType or OpenType font, or the first of a collection. Clones share the file, and are equal.
#[derive(Clone)]
pub struct Font {
    pub(super) regular: FontBytes,
    pub(super) bold: Option<FontBytes>,
}

impl Font {
    /// `DejaVu Sans`, regular and bold: Latin, Greek, Cyrillic, Arabic, Hebrew and many symbols.
    pub fn built_in() -> Self {
        static FONT: LazyLock<Font> = LazyLock::new(|| Font {
            regular: Arc::new(dejavu::sans::regular()),
            bold: Some(Arc::new(dejavu::sans::bold())),
        });
        FONT.clone()
    }

    /// Reads a `.ttf`, `.otf` or `.ttc` file. Keep the result: each load is a new font.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(path, bunraku::assets::read_file(path, MOST_BYTES)?)
    }

    /// Takes a file's contents, as from `include_bytes!`. `name` is for errors.
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<Self> {
        check(bytes.as_ref())
            .map_err(|problem| Error::File { path: name.as_ref().into(), problem })?;
        Ok(Self { regular: Arc::new(bytes), bold: None })
    }

    /// Takes bold text from another file. Without one, only a variable font has a bold.
    #[must_use]
    pub fn with_bold(self, bold: Self) -> Self {
        Self { bold: Some(bold.regular), ..self }
    }
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        let address = |bytes: &FontBytes| Arc::as_ptr(bytes).cast::<()>();
        let addresses = |it: &Self| (address(&it.regular), it.bold.as_ref().map(address));
        addresses(self) == addresses(other)
    }
}

impl std::fmt::Debug for Font {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Font({} bytes)", (*self.regular).as_ref().len())
    }
}

fn check(bytes: &[u8]) -> Result<(), String> {
    if bytes.starts_with(b"wOF") {
        return Err("is a web font; convert it to .ttf or .otf".into());
    }
    let font = FontRef::from_index(bytes, 0)
        .map_err(|_| "is not a TrueType or OpenType font; give a .ttf, .otf or .ttc file")?;
    let damaged = |problem: String| {
        format!("the font is damaged: {problem}; copy it again, or export it from a font editor")
    };
    for record in font.table_directory().table_records() {
        let (tag, start) = (record.tag(), record.offset() as usize);
        let Some(table) = bytes.get(start..start.saturating_add(record.length() as usize)) else {
            let end = bytes.len();
            return Err(damaged(format!("its table `{tag}` is cut off at byte {end}")));
        };
        let is_summed = record.checksum() != 0 && !UNSUMMED_TABLES.contains(&&tag.to_be_bytes());
        if is_summed && compute_checksum(table) != record.checksum() {
            return Err(damaged(format!("its table `{tag}` at byte {start} fails its checksum")));
        }
    }
    let has = |tag: &[u8; 4]| font.table_data(Tag::new(tag)).is_some();
    if let Some(tag) = NEEDED_TABLES.into_iter().find(|tag| !has(tag)) {
        return Err(damaged(format!("it has no table `{}`", Tag::new(tag))));
    }
    if !SHAPE_TABLES.into_iter().any(has) || has(b"glyf") != has(b"loca") {
        return Err(damaged("it has no glyph shapes".into()));
    }
    match font.head().map(|head| head.units_per_em()) {
        Ok(16..=16_384) => Ok(()),
        _ => Err(damaged("its table `head` gives no valid size of the em".into())),
    }
}
