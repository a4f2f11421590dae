//! Aseprite's own files and its JSON export, which both become a [`Document`].

mod binary;
mod blend;
mod bytes;
mod document;
mod json;
mod paint;
mod tags;
mod texels;

use super::{Bitmap, extension, fault, pack};
use crate::{Frame, Piece, Point, SpriteSetBuilder, set::art::MAX_TEXELS, set::origin::Reader};
use bunraku::{Error, Result, assets::Image, suggestion};
use document::Document;
use paint::{Painter, Patch};
use std::{
    collections::HashMap,
    fmt,
    path::{Path, PathBuf},
};

const MAX_FILE_BYTES: usize = 256 << 20;
/// The slice that says where the unit stands.
const ANCHOR: &str = "anchor";

/// An `.aseprite` or `.ase` file, or Aseprite's JSON export with its sheet.
///
/// Layers become layers of the set, tags sequences, and slices points. Frames count from 1, as
/// they do in Aseprite, and have their numbers as names.
pub struct Aseprite {
    path: PathBuf,
    document: Document,
    actions: Vec<tags::Action>,
    warnings: Vec<String>,
    /// What code has shown or hidden.
    switched: Vec<(String, bool)>,
}

impl Aseprite {
    /// Reads a file. An error names the frame, and the byte or the line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = |bytes: Vec<u8>| match extension(path).as_str() {
            "json" => json::read(&bytes, path),
            _ => binary::read(&bytes),
        };
        let document = contents(path).and_then(read).and_then(Document::checked);
        let document = document.map_err(|problem| fault(path, problem))?;
        let mut warnings = Vec::new();
        for (index, slice) in document.slices.iter().enumerate() {
            if document.slices[..index].iter().any(|it| it.name == slice.name) {
                warnings.push(format!(
                    "two slices are named {:?}, and mark one point; rename one",
                    slice.name
                ));
            }
        }
        let actions = tags::actions(&document, &mut warnings).map_err(|it| fault(path, it))?;
        Ok(Self { path: path.into(), document, actions, warnings, switched: Vec::new() })
    }

    /// The width and the height of the canvas.
    pub fn size(&self) -> [u32; 2] {
        self.document.size.map(|it| it as u32)
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> usize {
        self.document.frames.len()
    }

    /// Its layers and groups from the bottom up, and whether each is shown.
    pub fn layers(&self) -> impl Iterator<Item = (&str, bool)> {
        let layers = self.document.layers.iter().enumerate();
        layers.map(|(index, layer)| (layer.name.as_str(), self.document.shows(index)))
    }

    /// Shows or hides the layers and groups of a name. What is hidden stays out of the set.
    pub fn set_layer_visible(&mut self, name: &str, is_visible: bool) -> Result<&mut Self> {
        if self.layers().all(|(it, _)| it != name) {
            let hint = suggestion(name, self.layers().map(|(it, _)| it));
            let problem = format!("has no layer {name:?}; {hint}`bunraku inspect` lists them");
            return Err(fault(&self.path, problem));
        }
        let layers = self.document.layers.iter_mut().filter(|layer| layer.name == name);
        layers.for_each(|layer| layer.is_visible = is_visible);
        self.switched.push((name.into(), is_visible));
        Ok(self)
    }

    /// What in the file does not become what its artist may expect.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A frame, from 1, as Aseprite exports it: the whole canvas, with soft alpha.
    pub fn picture(&self, frame: usize) -> Result<Image> {
        let count = self.frame_count();
        if !(1..=count).contains(&frame) {
            return Err(fault(&self.path, format!("has no frame {frame}; give from 1 to {count}")));
        }
        let painted = Painter::new(&self.document).paint(frame - 1, &mut |_, _| Ok(()));
        let Patch { at, bitmap } = painted.map_err(|problem| self.fault_in(frame - 1, problem))?;
        let mut canvas = Bitmap::empty(self.document.size[0], self.document.size[1]);
        for y in 0..bitmap.height {
            let row = &mut canvas.row_mut(at[1] as usize + y)[at[0] as usize..];
            row[..bitmap.width].copy_from_slice(bitmap.row(y));
        }
        canvas.into_image()
    }

    /// The parts of its set. A tile has the colours that its layer gives over those below it,
    /// and equal tiles, such as linked cels, are kept once.
    pub fn builder(&self) -> Result<SpriteSetBuilder> {
        let mut set = SpriteSetBuilder::new();
        let (mut painter, mut tiles) = (Painter::new(&self.document), Tiles::default());
        for index in 0..self.frame_count() {
            let frame = self.frame(index, &mut painter, &mut tiles);
            set.frame(frame_name(index), frame.map_err(|it| self.fault_in(index, it))?);
        }
        let mut tiles: Vec<_> = tiles.names.into_iter().map(|(tile, name)| (name, tile)).collect();
        tiles.sort_by(|a, b| a.0.cmp(&b.0));
        pack(&mut set, "cels", &tiles).map_err(|error| fault(&self.path, error))?;
        self.actions.iter().for_each(|action| action.add_to(&mut set));
        set.origin.sheet_files.extend(self.document.sheet_file.clone());
        Ok(set.read_from(&self.path, Reader::Aseprite(self.switched.clone())))
    }

    fn frame(
        &self,
        index: usize,
        painter: &mut Painter<'_>,
        tiles: &mut Tiles,
    ) -> Result<Frame, String> {
        let Document { size, layers, slices, .. } = &self.document;
        let marks = slices.iter().filter_map(|it| Some((it.name.as_str(), it.place_in(index)?)));
        let anchor = marks.clone().find(|(name, _)| name.eq_ignore_ascii_case(ANCHOR));
        let anchor = anchor.map_or([size[0] as i32 / 2, size[1] as i32], |(_, at)| at);
        let from_anchor = |at: [i32; 2]| [0, 1].map(|axis| at[axis] - anchor[axis]);

        let mut frame = Frame::new();
        painter.paint(index, &mut |layer, patch| {
            let name = &layers[layer].name;
            let order = frame.pieces.last().map_or(0, |it| it.order + 1).max(layer as i32);
            let piece = Piece::new(tiles.name_of(patch.bitmap)?, from_anchor(patch.at));
            frame.pieces.push(piece.order(order).layer(name));
            Ok(())
        })?;
        for (name, at) in marks.filter(|(name, _)| !name.eq_ignore_ascii_case(ANCHOR)) {
            // What a hand holds goes just under the layer of the same name, so the fingers show.
            let namesake = frame.pieces.iter().find(|it| it.layer.as_deref() == Some(name));
            let top = frame.pieces.last().map_or(0, |it| it.order);
            let point = Point::new(from_anchor(at)).order(namesake.map_or(top, |it| it.order - 1));
            frame.points.insert(name.into(), point);
        }
        Ok(frame)
    }

    fn fault_in(&self, index: usize, problem: String) -> Error {
        fault(&self.path, format!("frame {}: {problem}", index + 1))
    }
}

impl fmt::Debug for Aseprite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Aseprite({:?}, {} frames)", self.path, self.frame_count())
    }
}

/// The different tiles of a file.
#[derive(Default)]
struct Tiles {
    names: HashMap<Bitmap, String>,
    texels: usize,
}

impl Tiles {
    fn name_of(&mut self, tile: Bitmap) -> Result<String, String> {
        if let Some(name) = self.names.get(&tile) {
            return Ok(name.clone());
        }
        self.texels += tile.texels.len();
        if self.texels > MAX_TEXELS {
            return Err(format!("the cels so far have over {MAX_TEXELS} texels; split the file"));
        }
        let name = format!("cel{}", self.names.len() + 1);
        self.names.insert(tile, name.clone());
        Ok(name)
    }
}

fn frame_name(index: usize) -> String {
    (index + 1).to_string()
}

fn contents(path: &Path) -> Result<Vec<u8>, String> {
    bunraku::assets::read_file(path, MAX_FILE_BYTES)
        .map_err(|error| format!("{}; {}", error.problem(), error.repair()))
}
