//! Looping GIF recordings.

use crate::error::{AssetError, Result};
use crate::{Image, write_file};
use gif::{Encoder, EncodingError, Frame, Repeat};
use rayon::prelude::*;
use std::path::Path;

/// The quantizer learns its palette from one pixel in this many.
const QUANTIZER_STEP: i32 = 10;
/// In hundredths of a second. Viewers slow anything shorter down to a tenth.
const SHORTEST_DELAY: f64 = 2.0;

/// Writes frames of one size as a looping GIF, at no more than the format's 50 frames a second.
pub fn save_gif(path: &Path, frames: &[Image], seconds_per_frame: f32) -> Result<(), AssetError> {
    check(frames, seconds_per_frame).map_err(|error| error.in_file(path))?;
    let bytes = encode(frames, seconds_per_frame)
        .map_err(|error| AssetError::invalid(error, "record smaller frames").in_file(path))?;
    write_file(path, &bytes)
}

fn check(frames: &[Image], seconds_per_frame: f32) -> Result<()> {
    let size = |frame: &Image| (frame.width(), frame.height());
    let Some(first) = frames.first() else {
        return Err(AssetError::invalid("there are no frames", "record at least one"));
    };
    if let Some(odd) = frames.iter().position(|frame| size(frame) != size(first)) {
        let problem = format!("frame {odd} differs in size from frame 0");
        return Err(AssetError::invalid(problem, "give all frames one size"));
    }
    if !(seconds_per_frame.is_finite() && seconds_per_frame >= 0.0) {
        let problem = format!("a frame cannot last {seconds_per_frame} seconds");
        return Err(AssetError::invalid(problem, "give a positive time"));
    }
    Ok(())
}

fn encode(images: &[Image], seconds_per_frame: f32) -> Result<Vec<u8>, EncodingError> {
    let (width, height) = (images[0].width() as u16, images[0].height() as u16);
    // Rounding each start, and not each delay, keeps the length of the whole recording.
    let delay = (f64::from(seconds_per_frame) * 100.0).max(SHORTEST_DELAY);
    let start = |index: usize| (index as f64 * delay).round();
    let quantize = |(index, image): (usize, &Image)| {
        let mut pixels = image.pixels().to_vec();
        let mut frame = Frame::from_rgba_speed(width, height, &mut pixels, QUANTIZER_STEP);
        frame.delay = (start(index + 1) - start(index)) as u16;
        frame.dispose = gif::DisposalMethod::Background;
        frame.make_lzw_pre_encoded();
        frame
    };
    let frames: Vec<Frame> = images.par_iter().enumerate().map(quantize).collect();
    let mut encoder = Encoder::new(Vec::new(), width, height, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;
    frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
    encoder.into_inner()
}
