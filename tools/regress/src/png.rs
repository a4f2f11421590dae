//! Opaque pictures as PNG files that are small enough to commit.

use bunraku::{Error, Result, assets::Image};
use image::{
    ExtendedColorType, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};

/// The pixels without their alpha.
pub(crate) fn rgb(image: &Image) -> Vec<u8> {
    image.pixels().chunks_exact(4).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect()
}

pub(crate) fn encode(image: &Image, compression: CompressionType) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    PngEncoder::new_with_quality(&mut bytes, compression, FilterType::Adaptive)
        .write_image(&rgb(image), image.width(), image.height(), ExtendedColorType::Rgb8)
        .map_err(Error::other)?;
    Ok(bytes)
}
