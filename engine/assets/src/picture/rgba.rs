//! Eight-bit images.

use super::decode::{check_size, decode};
use crate::error::{AssetError, Result};
use crate::files::{read_file, write_file};
use crate::limits;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use std::fmt;
use std::path::Path;

/// RGBA pixels of eight bits a channel, top row first. Alpha is not premultiplied.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<u8>,
}

impl Image {
    /// Takes four bytes for each pixel.
    pub fn new(width: u32, height: u32, pixels: Vec<u8>) -> Result<Self, AssetError> {
        check_size(width, height)?;
        let needed = width as usize * height as usize * 4;
        if pixels.len() != needed {
            let problem = format!("{width}x{height} needs {needed} bytes, not {}", pixels.len());
            return Err(AssetError::invalid(problem, "give four bytes for each pixel"));
        }
        Ok(Self { width, height, pixels })
    }

    /// Reads a PNG, JPEG, WebP or KTX2 file, or the first frame of a GIF.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, AssetError> {
        let path = path.as_ref();
        Self::decode(&read_file(path, limits::FILE_BYTES)?).map_err(|error| error.in_file(path))
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self> {
        let image = decode(bytes)?.into_rgba8();
        Self::new(image.width(), image.height(), image.into_raw())
    }

    /// The magenta checks that stand in for a missing texture.
    pub(crate) fn placeholder() -> Self {
        const SIDE: u32 = 8;
        let checks = [[255, 0, 255, 255], [64, 0, 64, 255]];
        let pixels = (0..SIDE * SIDE).flat_map(|i| checks[(i + i / SIDE) as usize % 2]).collect();
        Self { width: SIDE, height: SIDE, pixels }
    }

    /// In pixels; at least 1.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels; at least 1.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Four bytes for each pixel, with no padding between rows.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// Writes a PNG file in the way of [`write_file`].
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), AssetError> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive)
            .write_image(&self.pixels, self.width, self.height, ExtendedColorType::Rgba8)
            .map_err(|error| AssetError::invalid(error, "save a smaller image").in_file(path))?;
        write_file(path, &bytes)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}
