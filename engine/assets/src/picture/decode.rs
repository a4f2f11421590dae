//! Image decoding, within limits.

use super::ktx2;
use crate::error::{AssetError, Result, contain_panic};
use crate::limits;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use std::io::Cursor;

/// Deflate packs at most 1,032 bytes into one, and a byte holds at most eight pixels.
const MOST_PIXELS_PER_BYTE: usize = 8 * 1032;
const DECODER: &str = "image decoder";

/// Decodes an image whose format is told by its content, whatever the file's name.
pub(super) fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    contain_panic(DECODER, || match bytes.starts_with(ktx2::MAGIC) {
        true => texels(bytes).and_then(|_| ktx2::decode(bytes)).map(DynamicImage::from),
        false => DynamicImage::from_decoder(open(bytes)?.0).map_err(damaged),
    })
}

/// The width times the height, from the header alone.
pub(crate) fn texels(bytes: &[u8]) -> Result<usize> {
    if !bytes.starts_with(ktx2::MAGIC) {
        return contain_panic(DECODER, || Ok(open(bytes)?.1));
    }
    let (width, height) = ktx2::size(bytes)?;
    check_size(width, height)?;
    let texels = width as usize * height as usize;
    limits::check_texels(texels, bytes.len()).map(|()| texels)
}

fn open(bytes: &[u8]) -> Result<(impl ImageDecoder, usize)> {
    let format = format_of(bytes)?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::default();
    allowed.max_alloc = Some(4 * limits::texels(bytes.len()) as u64);
    reader.limits(allowed);
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let texels = width as usize * height as usize;
    // WebP holds one colour at any size in a few bytes.
    if format != ImageFormat::WebP && texels / MOST_PIXELS_PER_BYTE > bytes.len() {
        let problem = format!("{} bytes cannot hold {width}x{height} pixels", bytes.len());
        return Err(AssetError::invalid(problem, "save or copy the image again"));
    }
    limits::check_texels(texels, bytes.len())?;
    Ok((decoder, texels))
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
        Ok(format) => format!("{} images are not supported", format!("{format:?}").to_uppercase()),
        Err(_) if bytes.starts_with(b"\xABKTX 11") => "KTX 1 images are not supported".into(),
        Err(_) if bytes.starts_with(b"#?RGBE") => return Ok(ImageFormat::Hdr),
        Err(_) => "is not an image of a known format".into(),
    };
    let repair = "convert it to PNG, JPEG or WebP (a sky to Radiance .hdr)";
    Err(AssetError::unsupported(problem, repair))
}

fn damaged(error: ImageError) -> AssetError {
    AssetError::invalid(format!("the image is damaged ({error})"), "save or copy it again")
}
