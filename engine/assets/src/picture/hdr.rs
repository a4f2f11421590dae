//! High-dynamic-range images, for skies.

use super::decode::decode;
use crate::error::AssetError;
use crate::files::read_file;
use crate::limits;
use glam::Vec3;
use image::DynamicImage;
use std::fmt;
use std::path::Path;

/// Linear RGB pixels, top row first. A sky is an equirectangular panorama.
#[derive(Clone, PartialEq)]
pub struct HdrImage {
    width: u32,
    height: u32,
    pixels: Vec<Vec3>,
}

impl HdrImage {
    /// Reads a Radiance `.hdr` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, AssetError> {
        let path = path.as_ref();
        let decoded =
            decode(&read_file(path, limits::FILE_BYTES)?).map_err(|error| error.in_file(path))?;
        let DynamicImage::ImageRgb32F(image) = decoded else {
            let error = AssetError::unsupported("is not an HDR image", "use a Radiance .hdr file");
            return Err(error.in_file(path));
        };
        let pixels = image.pixels().map(|pixel| Vec3::from(pixel.0)).collect();
        Ok(Self { width: image.width(), height: image.height(), pixels })
    }

    /// In pixels; at least 1.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels; at least 1.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Radiance, row by row.
    pub fn pixels(&self) -> &[Vec3] {
        &self.pixels
    }
}

impl fmt::Debug for HdrImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HdrImage({}x{})", self.width, self.height)
    }
}
