//! A sprite set while it can still be changed.

use super::{Directions, Frame, Sequence, SpriteSet, Tile, origin::Origin};
use bunraku::{Error, Result, assets::Image};
use std::{collections::BTreeMap, sync::Arc};

/// From a colour of the sheets to the one that takes its place, in sRGB.
pub(crate) type Swaps = BTreeMap<[u8; 3], [u8; 3]>;

/// The parts of a [`SpriteSet`], which refer to each other by name and may come in any order.
/// Adding a name again replaces what had it.
#[derive(Clone, Debug, PartialEq)]
pub struct SpriteSetBuilder {
    pub(crate) texels_per_metre: f32,
    pub(crate) directions: Directions,
    pub(crate) sheets: BTreeMap<String, Image>,
    pub(crate) tiles: BTreeMap<String, Tile>,
    pub(crate) frames: BTreeMap<String, Frame>,
    pub(crate) sequences: BTreeMap<String, Sequence>,
    /// By the variant's name, and then by the sequence's.
    pub(crate) variants: BTreeMap<String, BTreeMap<String, Sequence>>,
    pub(crate) palettes: BTreeMap<String, Swaps>,
    pub(crate) origin: Origin,
}

impl Default for SpriteSetBuilder {
    fn default() -> Self {
        Self::new()
    }
}

impl SpriteSetBuilder {
    /// An empty set of 32 texels a metre and one direction.
    pub fn new() -> Self {
        Self {
            texels_per_metre: 32.0,
            directions: Directions::One,
            sheets: BTreeMap::new(),
            tiles: BTreeMap::new(),
            frames: BTreeMap::new(),
            sequences: BTreeMap::new(),
            variants: BTreeMap::new(),
            palettes: BTreeMap::new(),
            origin: Origin::default(),
        }
    }

    /// Sets the scale of all tiles.
    pub fn texels_per_metre(&mut self, texels: f32) -> &mut Self {
        self.texels_per_metre = texels;
        self
    }

    /// Sets the views of the sequences that name none of their own.
    pub fn directions(&mut self, directions: Directions) -> &mut Self {
        self.directions = directions;
        self
    }

    /// Adds a picture to cut tiles from. A texel with an alpha under 128 is empty.
    pub fn sheet(&mut self, name: impl Into<String>, image: Image) -> &mut Self {
        self.sheets.insert(name.into(), image);
        self
    }

    /// Adds a tile.
    pub fn tile(&mut self, name: impl Into<String>, tile: Tile) -> &mut Self {
        self.tiles.insert(name.into(), tile);
        self
    }

    /// Adds a frame.
    pub fn frame(&mut self, name: impl Into<String>, frame: Frame) -> &mut Self {
        self.frames.insert(name.into(), frame);
        self
    }

    /// Adds a sequence.
    pub fn sequence(&mut self, name: impl Into<String>, sequence: Sequence) -> &mut Self {
        self.sequences.insert(name.into(), sequence);
        self
    }

    /// Adds what units in a `variant`, such as in water, play in place of the sequence `name`.
    pub fn variant(
        &mut self,
        name: impl Into<String>,
        variant: impl Into<String>,
        sequence: Sequence,
    ) -> &mut Self {
        self.variants.entry(variant.into()).or_default().insert(name.into(), sequence);
        self
    }

    /// Adds a palette: pairs of an sRGB colour of the sheets and the one that takes its place.
    pub fn palette(
        &mut self,
        name: impl Into<String>,
        swaps: impl IntoIterator<Item = ([u8; 3], [u8; 3])>,
    ) -> &mut Self {
        self.palettes.insert(name.into(), swaps.into_iter().collect());
        self
    }

    /// A frame that was added, to change it.
    pub fn frame_mut(&mut self, name: &str) -> Option<&mut Frame> {
        self.frames.get_mut(name)
    }

    /// A sequence that was added, to change it.
    pub fn sequence_mut(&mut self, name: &str) -> Option<&mut Sequence> {
        self.sequences.get_mut(name)
    }

    /// Checks all parts, and makes the set. An error names the part that is wrong.
    pub fn build(&self) -> Result<Arc<SpriteSet>> {
        self.compile().map(Arc::new).map_err(|fault| Error::other(fault.to_string()))
    }
}
