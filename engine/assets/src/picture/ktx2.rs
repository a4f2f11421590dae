//! KTX2 files as glTF has them: one image in Basis Universal's ETC1S or UASTC.

use crate::error::{AssetError, Result};
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::RgbaImage;

pub(super) const MAGIC: &[u8] = b"\xABKTX 20\xBB\r\n\x1A\n";

/// Where the header's fields are.
const WIDTH: usize = 20;
const HEIGHT: usize = 24;
const DEPTH: usize = 28;
const LAYERS: usize = 32;
const FACES: usize = 36;
const SUPERCOMPRESSION: usize = 44;
const DESCRIPTOR: usize = 48;
const DESCRIPTOR_BYTES: usize = 52;
/// Where the largest level's entry is: its start, its length, and its length when unpacked.
const FIRST_LEVEL: [usize; 3] = [80, 88, 96];

/// Where the descriptor's fields are. Each sample has 16 bytes.
const COLOR_MODEL: usize = 12;
const FIRST_CHANNEL: usize = 31;
const SAMPLE_BYTES: usize = 16;

const ETC1S: u8 = 163;
const UASTC: u8 = 166;
/// The last sample's channels that mean an image of red and green alone.
const TWO_CHANNELS: [(u8, u8); 3] = [(ETC1S, 4), (UASTC, 5), (UASTC, 6)];
const ZSTANDARD: u32 = 2;
/// Zstandard's own decoder keeps at most this much history.
const WINDOW_BYTES: u64 = 1 << 27;

/// The width and the height, from the header alone.
pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32)> {
    let start = word(bytes, DESCRIPTOR)? as usize;
    let last_sample = if word(bytes, DESCRIPTOR_BYTES)? > 44 { SAMPLE_BYTES } else { 0 };
    let [model] = field(bytes, start + COLOR_MODEL)?;
    let [channel] = field(bytes, start + FIRST_CHANNEL + last_sample)?;
    let images = [word(bytes, DEPTH)?, word(bytes, LAYERS)?, word(bytes, FACES)?];
    let kind = if ![ETC1S, UASTC].contains(&model) {
        "in formats other than ETC1S and UASTC"
    } else if TWO_CHANNELS.contains(&(model, channel & 15)) {
        "of two channels"
    } else if images.into_iter().any(|count| count > 1) {
        "with layers, faces or depth"
    } else {
        return Ok((word(bytes, WIDTH)?, word(bytes, HEIGHT)?));
    };
    let repair = "convert it with `ktx extract in.ktx2 out.png`, of Khronos's KTX-Software";
    Err(AssetError::unsupported(format!("KTX2 images {kind} are not supported"), repair))
}

/// The largest level; the renderer makes its own smaller ones.
pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage> {
    let (width, height) = size(bytes)?;
    if word(bytes, SUPERCOMPRESSION)? == ZSTANDARD {
        check_packed_level(bytes, u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4)))?;
    }
    let file = Transcoder::new(bytes).map_err(|_| damaged("its header or its tables"))?;
    let pixels = file.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).ok();
    pixels.and_then(|it| RgbaImage::from_raw(width, height, it)).ok_or_else(|| damaged("its data"))
}

/// The transcoder would allocate whatever these lengths say.
fn check_packed_level(bytes: &[u8], blocks: u64) -> Result<()> {
    let [start, _, unpacked] = FIRST_LEVEL.map(|at| field(bytes, at).map(u64::from_le_bytes));
    let frame = usize::try_from(start?).ok().and_then(|start| bytes.get(start..));
    let needed = blocks * 16;
    if unpacked? != needed || window(frame.unwrap_or_default())? > needed.max(WINDOW_BYTES) {
        return Err(damaged("the length of its largest level"));
    }
    Ok(())
}

/// About how much a Zstandard frame asks its decoder to keep.
fn window(frame: &[u8]) -> Result<u64> {
    let [flags, exponent] = field(frame, 4)?;
    let (is_one_segment, dictionary_bytes) = (flags & 0x20 != 0, (1 << (flags & 3)) / 2);
    let length = 5 + dictionary_bytes;
    Ok(match (is_one_segment, flags >> 6) {
        (false, _) => 1 << (10 + (exponent >> 3)),
        (true, 3) => u64::from_le_bytes(field(frame, length)?),
        (true, 2) => word(frame, length)?.into(),
        (true, _) => 1 << 17,
    })
}

fn word(bytes: &[u8], at: usize) -> Result<u32> {
    field(bytes, at).map(u32::from_le_bytes)
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> Result<[u8; N]> {
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().ok_or_else(|| damaged("it is cut short"))
}

fn damaged(what: &str) -> AssetError {
    AssetError::invalid(format!("the KTX2 image is damaged ({what})"), "save or copy it again")
}
