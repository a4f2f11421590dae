//! Places on the screen. +X is right and +Y is down.

use bunraku::math::Vec2;

/// Where an element sits in its parent, or on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Anchor {
    /// The upper left corner.
    TopLeft,
    /// The middle of the upper edge.
    Top,
    /// The upper right corner.
    TopRight,
    /// The middle of the left edge.
    Left,
    /// The middle.
    Center,
    /// The middle of the right edge.
    Right,
    /// The lower left corner.
    BottomLeft,
    /// The middle of the lower edge.
    Bottom,
    /// The lower right corner.
    BottomRight,
    /// All of it, with its padding.
    Fill,
}

impl Anchor {
    /// Its point, as shares of a rectangle's width and height.
    pub(crate) fn shares(self) -> Vec2 {
        let x = match self {
            Self::TopLeft | Self::Left | Self::BottomLeft => 0.0,
            Self::TopRight | Self::Right | Self::BottomRight => 1.0,
            _ => 0.5,
        };
        let y = match self {
            Self::TopLeft | Self::Top | Self::TopRight => 0.0,
            Self::BottomLeft | Self::Bottom | Self::BottomRight => 1.0,
            _ => 0.5,
        };
        Vec2::new(x, y)
    }
}

/// Where children sit across a row or a column, and lines within a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Align {
    /// At the left or the top. Right-to-left text starts at the right.
    Start,
    /// In the middle.
    Center,
    /// At the other end.
    End,
    /// From end to end, unless the child has a size of its own.
    Stretch,
}

impl Align {
    /// The share of the spare room that comes first.
    pub(crate) fn share(self) -> f32 {
        match self {
            Self::Start | Self::Stretch => 0.0,
            Self::Center => 0.5,
            Self::End => 1.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
}

impl Rect {
    pub(crate) fn sized(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    pub(crate) fn around(center: Vec2, size: Vec2) -> Self {
        Self::sized(center - size / 2.0, size)
    }

    pub(crate) fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub(crate) fn center(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    pub(crate) fn grown(self, by: Vec2) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub(crate) fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.min.max(other.min).cmplt(self.max.min(other.max)).all()
    }

    /// Its part between the top and the bottom of `other`, or their nearer edge if it has none.
    pub(crate) fn between_rows_of(self, other: Self) -> Self {
        let held = |point: Vec2| point.with_y(point.y.max(other.min.y).min(other.max.y));
        Self { min: held(self.min), max: held(self.max) }
    }

    pub(crate) fn to_array(self) -> [f32; 4] {
        [self.min.x, self.min.y, self.max.x, self.max.y]
    }
}
