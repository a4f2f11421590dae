//! Reads Aseprite's JSON export, whose frames are an array or a hash, and its sheet.

use super::{
    blend::Mode,
    document::{Cel, Document, Layer, MAX_LAYERS, Page, Slice, SliceKey, Tag},
};
use crate::import::{Bitmap, beside};
use crate::set::art::MAX_TEXELS;
use bunraku::assets::Image;
use serde::{Deserialize, Deserializer, de};
use std::{collections::BTreeMap, fmt, path::Path};

#[derive(Deserialize)]
struct Export {
    #[serde(deserialize_with = "array_or_hash")]
    frames: Vec<Entry>,
    #[serde(default)]
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(default)]
    filename: String,
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Rect,
    source_size: Size,
    duration: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Rect {
    x: i32,
    y: i32,
    w: u16,
    h: u16,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
struct Size {
    w: u16,
    h: u16,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    size: Option<Size>,
    frame_tags: Vec<FrameTag>,
    layers: Vec<ListedLayer>,
    slices: Vec<ListedSlice>,
}

#[derive(Deserialize)]
struct FrameTag {
    name: String,
    from: u16,
    to: u16,
    #[serde(default)]
    direction: Direction,
    /// Aseprite writes the number as a string.
    repeat: Option<serde_json::Value>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ListedLayer {
    name: String,
    #[serde(default)]
    blend_mode: Mode,
}

#[derive(Deserialize)]
struct ListedSlice {
    name: String,
    keys: Vec<Key>,
}

#[derive(Deserialize)]
struct Key {
    frame: usize,
    bounds: Rect,
    pivot: Option<Pivot>,
}

#[derive(Deserialize)]
struct Pivot {
    x: i32,
    y: i32,
}

/// Keeps the order of a hash, which is that of the frames.
fn array_or_hash<'de, D: Deserializer<'de>>(frames: D) -> Result<Vec<Entry>, D::Error> {
    struct Entries;
    impl<'de> de::Visitor<'de> for Entries {
        type Value = Vec<Entry>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an array or a hash of frames")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, array: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(array))
        }

        fn visit_map<A: de::MapAccess<'de>>(self, mut hash: A) -> Result<Self::Value, A::Error> {
            let mut entries = Vec::new();
            while let Some((filename, entry)) = hash.next_entry::<String, Entry>()? {
                entries.push(Entry { filename, ..entry });
            }
            Ok(entries)
        }
    }
    frames.deserialize_any(Entries)
}

pub(super) fn read(bytes: &[u8], path: &Path) -> Result<Document, String> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.ok_or("not UTF-8 text; save it as UTF-8")?.trim_start_matches('\u{feff}');
    let Export { frames, meta } = serde_json::from_str(text)
        .map_err(|error| format!("{error}; export it from Aseprite again, as JSON data"))?;
    let (sheet, sheet_file) = meta.sheet(path)?;
    let (layers, places) = layers_of(&frames, &meta.layers)?;

    let mut document = Document { layers, sheet_file: Some(sheet_file), ..Document::default() };
    let (mut cut, mut texels) = (BTreeMap::new(), 0);
    for (index, (entry, (frame, layer))) in frames.iter().zip(places).enumerate() {
        let at_entry = |problem| format!("frames[{index}] ({:?}): {problem}", entry.filename);
        let picture = *cut.entry(entry.frame).or_insert(document.pictures.len());
        if picture == document.pictures.len() {
            texels += usize::from(entry.frame.w) * usize::from(entry.frame.h);
            document.pictures.push(entry.cut_from(&sheet, texels).map_err(at_entry)?);
        }
        let Size { w, h } = entry.source_size;
        document.size = [document.size[0].max(w.into()), document.size[1].max(h.into())];
        document.frames.resize_with(document.frames.len().max(frame + 1), Page::default);
        let (page, at) = (&mut document.frames[frame], entry.corner().map_err(at_entry)?);
        page.milliseconds = entry.duration.into();
        page.cels.push(Cel { layer, picture, at, opacity: u8::MAX, z_index: 0 });
    }
    let counts_frames = !meta.frame_tags.is_empty() || !meta.slices.is_empty();
    let is_flat = document.layers.len() == 1;
    if document.frames.iter().any(|it| it.cels.is_empty())
        || (is_flat && counts_frames && skips_a_number(&frames))
    {
        return Err("its frames skip a number; export all of them, with Ignore Empty off".into());
    }
    document.tags = meta.frame_tags.into_iter().map(FrameTag::read).collect::<Result<_, _>>()?;
    document.slices = meta.slices.into_iter().map(ListedSlice::read).collect();
    Ok(document)
}

/// Whether names such as `hero 3.aseprite` jump ahead from one entry to the next.
fn skips_a_number(entries: &[Entry]) -> bool {
    fn numbered(entry: &Entry) -> Option<(&str, u16)> {
        let (title, rest) = entry.filename.rsplit_once(' ')?;
        Some((title, rest.split('.').next()?.parse().ok()?))
    }
    let mut pairs = entries.array_windows().filter_map(|[a, b]| numbered(a).zip(numbered(b)));
    pairs.any(|(this, next)| this.0 == next.0 && next.1.saturating_sub(this.1) > 1)
}

/// The layers, and the frame and the layer of each entry. An export with split layers has an
/// entry for each cel, which only its name tells: `hero (cape) 3.aseprite`.
fn layers_of(entries: &[Entry], listed: &[ListedLayer]) -> Result<(Vec<Layer>, Places), String> {
    let layer = |name: &str| {
        let mode =
            listed.iter().find(|it| it.name == name).map_or(Mode::Normal, |it| it.blend_mode);
        let (name, opacity) = (name.to_owned(), u8::MAX);
        Layer { name, group: None, is_visible: true, mode, opacity, is_isolated: false }
    };
    let named: Option<Vec<_>> = entries.iter().map(|it| layer_and_frame(&it.filename)).collect();
    let is_split = |named: &Vec<(&str, u16)>| named.iter().any(|(name, _)| *name != named[0].0);
    let Some(named) = named.filter(is_split) else {
        let flat = Layer { mode: Mode::Normal, ..layer("sheet") };
        return Ok((vec![flat], (0..entries.len()).map(|frame| (frame, 0)).collect()));
    };
    let (mut layers, mut numbers, mut places) = (Vec::new(), BTreeMap::new(), Vec::new());
    for (name, frame) in named {
        let number = *numbers.entry(name).or_insert(layers.len());
        if number == MAX_LAYERS {
            return Err(format!("has over {MAX_LAYERS} layers; merge some"));
        }
        layers.extend((number == layers.len()).then(|| layer(name)));
        places.push((frame.into(), number));
    }
    let mut sorted: Places = places.clone();
    sorted.sort_unstable();
    if let Some(&[(frame, layer), _]) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        let name = &layers[layer].name;
        return Err(format!(
            "two entries are number {frame} of the layer {name:?}; give layers different names, \
             and export with the item filename \"{{title}} ({{layer}}) {{frame}}\""
        ));
    }
    Ok((layers, places))
}

type Places = Vec<(usize, usize)>;

fn layer_and_frame(filename: &str) -> Option<(&str, u16)> {
    let (before, after) = filename.rsplit_once(')')?;
    let number = after.split('.').next()?.rsplit(' ').next()?;
    let mut depth = 0;
    let opening = before.rfind(|letter| {
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        depth < 0
    })?;
    Some((&before[opening + 1..], if number.is_empty() { 0 } else { number.parse().ok()? }))
}

impl Meta {
    /// The named picture, or one of its file name beside the export, or one named as the export is.
    fn sheet(&self, path: &Path) -> Result<(Image, std::path::PathBuf), String> {
        let file = self.image.as_deref().map_or(path.with_extension("png"), |name| {
            let named = beside(path, name);
            let moved = named.file_name().map(|it| path.with_file_name(it));
            moved.filter(|it| !named.exists() && it.exists()).unwrap_or(named)
        });
        let sheet = Image::load(&file).map_err(|error| format!("meta.image: {error}"))?;
        let (width, height) = (sheet.width(), sheet.height());
        match self.size {
            Some(Size { w, h }) if (u32::from(w), u32::from(h)) != (width, height) => Err(format!(
                "meta.size: {w}x{h} is not the sheet's {width}x{height}; export both again"
            )),
            _ => Ok((sheet, file)),
        }
    }
}

impl Entry {
    /// Where its rectangle lies on the canvas. Inner padding widens it equally on all sides.
    fn corner(&self) -> Result<[i32; 2], String> {
        let (cut, drawn) = (self.frame, self.sprite_source_size);
        let surplus = i32::from(cut.w) - i32::from(drawn.w);
        if surplus < 0 || surplus % 2 != 0 || surplus != i32::from(cut.h) - i32::from(drawn.h) {
            return Err("`frame` and `spriteSourceSize` differ in size; export it unscaled".into());
        }
        Ok([drawn.x, drawn.y].map(|it| it.saturating_sub(surplus / 2)))
    }

    fn cut_from(&self, sheet: &Image, texels_so_far: usize) -> Result<Bitmap, String> {
        let Rect { x, y, w, h } = self.frame;
        if self.rotated {
            return Err("it is rotated; pack the sheet without rotation".into());
        }
        if texels_so_far > MAX_TEXELS {
            return Err(format!(
                "the frames so far have over {MAX_TEXELS} texels; split the sheet"
            ));
        }
        let rect = [x.try_into().ok(), y.try_into().ok(), Some(w.into()), Some(h.into())];
        let cut = || Bitmap::cut(sheet, [rect[0]?, rect[1]?, rect[2]?, rect[3]?]);
        cut().ok_or_else(|| {
            let (width, height) = (sheet.width(), sheet.height());
            format!("{w}x{h} at {x}, {y} is not in the {width}x{height} sheet; export both again")
        })
    }
}

impl FrameTag {
    fn read(self) -> Result<Tag, String> {
        let repeat = self.repeat.map_or("0".into(), |it| it.to_string());
        let repeats: u16 = repeat.trim_matches('"').parse().map_err(|_| {
            format!("the tag {:?} repeats {repeat} times; give a whole number", self.name)
        })?;
        Ok(Tag {
            name: self.name,
            first: self.from.into(),
            last: self.to.into(),
            is_reversed: matches!(self.direction, Direction::Reverse | Direction::PingpongReverse),
            is_ping_pong: matches!(
                self.direction,
                Direction::Pingpong | Direction::PingpongReverse
            ),
            repeats: repeats.into(),
        })
    }
}

impl ListedSlice {
    fn read(self) -> Slice {
        let key = |Key { frame, bounds: Rect { x, y, w, h }, pivot }| SliceKey {
            frame,
            at: [x, y],
            size: [w.into(), h.into()],
            pivot: pivot.map(|it| [it.x, it.y]),
        };
        Slice { name: self.name, keys: self.keys.into_iter().map(key).collect() }
    }
}
