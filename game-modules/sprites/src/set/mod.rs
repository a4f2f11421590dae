//! Sprite sets: as they are authored, stored and built.

pub(crate) mod art;
mod builder;
mod fault;
mod file;
mod frame;
pub(crate) mod origin;
pub(crate) mod outfit;
pub(crate) mod score;
mod sequence;
mod view;

pub use builder::SpriteSetBuilder;
pub use frame::{Frame, Piece, Point, Tile};
pub use sequence::{Playback, Sequence, Step};
pub use view::{Directions, View};

use art::{Art, Drawing};
use bunraku::{Error, Result, assets::Image};
use fault::{Fault, Place};
use outfit::Outfit;
use score::{Score, Track};
use std::{
    fmt,
    sync::{Mutex, Weak},
};

/// All drawings and actions of one kind of unit, checked and ready to play.
/// Make one with a [`SpriteSetBuilder`], or [load](Self::load) it.
pub struct SpriteSet {
    pub(crate) metres_per_texel: f32,
    pub(crate) art: Art,
    pub(crate) score: Score,
    plain_outfit: Mutex<Weak<Outfit>>,
    pub(crate) recipe: Option<origin::Recipe>,
}

impl SpriteSetBuilder {
    fn compile(&self) -> Result<SpriteSet, Fault> {
        Place::default().within("texels_per_metre", self.texels_per_metre, 0.01..=10_000.0)?;
        let art = Art::of(self)?;
        let score = Score::of(self, &art.frame_names)?;
        let metres_per_texel = 1.0 / self.texels_per_metre;
        let (plain_outfit, recipe) = (Mutex::default(), self.recipe());
        Ok(SpriteSet { metres_per_texel, art, score, plain_outfit, recipe })
    }
}

impl SpriteSet {
    /// The scale of its tiles.
    pub fn texels_per_metre(&self) -> f32 {
        1.0 / self.metres_per_texel
    }

    /// How many tiles it has.
    pub fn tile_count(&self) -> usize {
        self.art.tile_names.len()
    }

    /// Its sequences. This and the other lists of names are sorted.
    pub fn sequence_names(&self) -> impl Iterator<Item = &str> {
        listed(&self.score.action_names)
    }

    /// The variants that some sequence has.
    pub fn variant_names(&self) -> impl Iterator<Item = &str> {
        listed(&self.score.variant_names)
    }

    /// Its frames.
    pub fn frame_names(&self) -> impl Iterator<Item = &str> {
        listed(&self.art.frame_names)
    }

    /// The layers that some piece is on.
    pub fn layer_names(&self) -> impl Iterator<Item = &str> {
        listed(&self.art.layer_names)
    }

    /// The points that some frame has.
    pub fn point_names(&self) -> impl Iterator<Item = &str> {
        listed(&self.art.point_names)
    }

    /// Its palettes.
    pub fn palette_names(&self) -> impl Iterator<Item = &str> {
        listed(&self.art.palette_names)
    }

    /// The ticks of one round of a sequence, with the way back of a ping-pong.
    pub fn duration(&self, sequence: &str) -> Result<u32> {
        Ok(self.plain_track(sequence)?.ticks)
    }

    /// The frame that a sequence shows `tick` ticks after its start, and whether it is mirrored.
    /// One that plays once stays at its last step here, even if it chains to another.
    pub fn frame_at(&self, sequence: &str, tick: u32, view: View) -> Result<(&str, bool)> {
        let (beat, _) = self.score.beat_at(self.plain_track(sequence)?, tick);
        let side = self.score.beats[beat as usize].sides[view as usize];
        Ok((&self.art.frame_names[side.drawing as usize], side.is_mirrored))
    }

    /// Where a frame has a point: texels right of and below the anchor.
    pub fn point(&self, frame: &str, point: &str) -> Option<[i32; 2]> {
        Some(self.drawing(frame).ok()?.grip(point)?.point.at)
    }

    /// A frame as one picture. `rect` is its left and top, in texels from the anchor, and its
    /// width and height.
    pub fn picture(&self, frame: &str, rect: [i32; 4]) -> Result<Image> {
        let drawing = self.drawing(frame)?;
        self.art.picture(rect, 0, |at| self.art.texel_at(drawing, at, 0))
    }

    fn drawing(&self, frame: &str) -> Result<&Drawing> {
        Ok(&self.art.drawings[find("frame", frame, &self.art.frame_names)?])
    }

    fn plain_track(&self, sequence: &str) -> Result<&Track> {
        Ok(self.score.track(find("sequence", sequence, &self.score.action_names)?, 0))
    }
}

impl fmt::Debug for SpriteSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (frames, sequences) = (self.art.drawings.len(), self.score.action_names.len());
        write!(f, "SpriteSet({frames} frames, {sequences} sequences)")
    }
}

/// The place of `name` among the sorted `names` of some `kind` of thing.
pub(crate) fn find(kind: &str, name: &str, names: &[String]) -> Result<usize> {
    fault::find(kind, name, names).map_err(Error::other)
}

fn listed(names: &[String]) -> impl Iterator<Item = &str> {
    names.iter().map(String::as_str)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
