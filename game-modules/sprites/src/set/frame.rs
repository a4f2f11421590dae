//! Drawings as they are authored. Texels count right and down from the unit's anchor.

use super::is_default;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use std::collections::BTreeMap;

/// A rectangle of a sheet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tile {
    /// The sheet's name.
    pub sheet: String,
    /// Left, top, width and height, in texels.
    #[serde(deserialize_with = "exactly")]
    pub rect: [u32; 4],
}

impl Tile {
    /// `rect` is left, top, width and height.
    pub fn new(sheet: impl Into<String>, rect: [u32; 4]) -> Self {
        Self { sheet: sheet.into(), rect }
    }
}

/// A tile in its place in a [`Frame`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Piece {
    /// The tile's name.
    pub tile: String,
    /// Where the pivot lands: texels right of and below the anchor.
    #[serde(deserialize_with = "exactly")]
    pub at: [i32; 2],
    /// A higher one covers a lower one. Of equals, the later covers the earlier.
    #[serde(default, skip_serializing_if = "is_default")]
    pub order: i32,
    /// The name by which a unit can hide it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layer: Option<String>,
    /// Swaps left and right within the tile's rectangle, before it is turned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flip_x: bool,
    /// Swaps top and bottom likewise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flip_y: bool,
    /// Turns it clockwise about the pivot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub degrees: f32,
    /// Texels from the top left corner of the tile's rectangle.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "exactly")]
    pub pivot: [i32; 2],
}

impl Piece {
    /// A tile with its top left corner `at` texels right of and below the anchor.
    pub fn new(tile: impl Into<String>, at: [i32; 2]) -> Self {
        Self { tile: tile.into(), at, ..Self::default() }
    }

    /// Sets its place in the draw order.
    #[must_use]
    pub fn order(self, order: i32) -> Self {
        Self { order, ..self }
    }

    /// Puts it on a layer that a unit can hide.
    #[must_use]
    pub fn layer(self, name: impl Into<String>) -> Self {
        Self { layer: Some(name.into()), ..self }
    }

    /// Swaps its left and right.
    #[must_use]
    pub fn flip_x(self) -> Self {
        Self { flip_x: !self.flip_x, ..self }
    }

    /// Swaps its top and bottom.
    #[must_use]
    pub fn flip_y(self) -> Self {
        Self { flip_y: !self.flip_y, ..self }
    }

    /// Turns it clockwise about `pivot`, which then lands on [`Self::at`].
    #[must_use]
    pub fn turned(self, degrees: f32, pivot: [i32; 2]) -> Self {
        Self { degrees, pivot, ..self }
    }
}

/// A place in a [`Frame`], such as a hand, on which a [`Held`](crate::Held) sprite has its anchor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Point {
    /// Texels right of and below the anchor.
    #[serde(deserialize_with = "exactly")]
    pub at: [i32; 2],
    /// What is held covers the pieces up to this order, and lies under the rest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub order: i32,
    /// Turns what is held clockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub degrees: f32,
    /// Whether what is held points along the unit's facing. It then covers all pieces in the three
    /// front views, and lies under all in the three back views.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aimed: bool,
    /// What is held shows the start of its own sequence of this name, if it has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shows: Option<String>,
}

impl Point {
    /// A point `at` texels right of and below the anchor.
    pub fn new(at: [i32; 2]) -> Self {
        Self { at, ..Self::default() }
    }

    /// Sets the place in the draw order of what is held.
    #[must_use]
    pub fn order(self, order: i32) -> Self {
        Self { order, ..self }
    }

    /// Sets [`Self::degrees`].
    #[must_use]
    pub fn turned(self, degrees: f32) -> Self {
        Self { degrees, ..self }
    }

    /// Makes what is held point along the unit's facing.
    #[must_use]
    pub fn aimed(self) -> Self {
        Self { aimed: true, ..self }
    }

    /// Sets [`Self::shows`].
    #[must_use]
    pub fn showing(self, sequence: impl Into<String>) -> Self {
        Self { shows: Some(sequence.into()), ..self }
    }
}

/// One drawing of a unit from one side.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Frame {
    /// Its tiles.
    pub pieces: Vec<Piece>,
    /// Its points, by name. What is held at a point that the frame lacks is not drawn.
    pub points: BTreeMap<String, Point>,
}

impl Frame {
    /// An empty frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a tile.
    #[must_use]
    pub fn with(mut self, piece: Piece) -> Self {
        self.pieces.push(piece);
        self
    }

    /// Adds a point.
    #[must_use]
    pub fn point(mut self, name: impl Into<String>, point: Point) -> Self {
        self.points.insert(name.into(), point);
        self
    }
}

/// An array by itself would pass over numbers to spare.
fn exactly<'de, D: Deserializer<'de>, T: Deserialize<'de>, const N: usize>(
    source: D,
) -> Result<[T; N], D::Error> {
    let wrong = |all: Vec<T>| D::Error::custom(format!("{} numbers; give {N}", all.len()));
    Vec::deserialize(source)?.try_into().map_err(wrong)
}
