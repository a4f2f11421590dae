//! From strings to glyphs.

mod font;
mod raster;
mod typesetter;

pub use font::Font;
pub(crate) use raster::{GlyphKey, Rasteriser};
pub(crate) use typesetter::{LINE_HEIGHT, Lines, Typesetter};
