//! Image decoding, within limits.

use crate::error::{AssetError, Result};
use crate::limits;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use std::io::Cursor;

/// Deflate packs at most 1,032 bytes into one, and a byte holds at most eight pixels.
const MOST_PIXELS_PER_BYTE: u64 = 8 * 1032;

/// Decodes an image whose format is told by its content, whatever the file's name.
pub(super) fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format_of(bytes)?);
    let mut allowed = image::Limits::default();
    allowed.max_alloc = Some(limits::FILE_BYTES as u64);
    reader.limits(allowed);
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    if u64::from(width) * u64::from(height) > bytes.len() as u64 * MOST_PIXELS_PER_BYTE {
        let problem = format!("{} bytes cannot hold {width}x{height} pixels", bytes.len());
        return Err(AssetError::invalid(problem, "save or copy the image again"));
    }
    DynamicImage::from_decoder(decoder).map_err(damaged)
}

pub(super) fn check_size(width: u32, height: u32) -> Result<()> {
    if width == 0 || height == 0 {
        let problem = format!("an image of {width}x{height} has no pixels");
        return Err(AssetError::invalid(problem, "make both sides at least 1"));
    }
    if width.max(height) > limits::IMAGE_SIDE {
        let problem = format!("{width}x{height} passes the limit of {} a side", limits::IMAGE_SIDE);
        return Err(AssetError::too_large(problem, "scale the image down"));
    }
    Ok(())
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat> {
    let problem = match image::guess_format(bytes) {
        Ok(format) if format.reading_enabled() => return Ok(format),
        Ok(format) => format!("{format:?} images are not supported"),
        Err(_) if bytes.starts_with(b"\xABKTX") => "KTX images are not supported".into(),
        Err(_) if bytes.starts_with(b"#?RGBE") => return Ok(ImageFormat::Hdr),
        Err(_) => "is not an image of a known format".into(),
    };
    Err(AssetError::unsupported(problem, "convert it to PNG or JPEG (a sky to Radiance .hdr)"))
}

fn damaged(error: ImageError) -> AssetError {
    AssetError::invalid(format!("the image is damaged ({error})"), "save or copy it again")
}
