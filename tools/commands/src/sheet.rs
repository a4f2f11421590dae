//! Frames side by side.

use bunraku::{Result, assets::Image};

/// A row that would be wider than this wraps.
const MAX_ROW_PIXELS: u32 = 2560;

/// Lays out frames of one size, of which there is at least one, in reading order.
pub(crate) fn arrange(frames: &[Image]) -> Result<Image> {
    let (width, height, count) = (frames[0].width(), frames[0].height(), frames.len() as u32);
    let rows = count.div_ceil((MAX_ROW_PIXELS / width).max(1));
    let columns = count.div_ceil(rows);
    let line_bytes = 4 * width as usize;
    let mut pixels = Vec::new();
    for row in frames.chunks(columns as usize) {
        for line in 0..height as usize {
            row.iter().for_each(|frame| {
                pixels.extend(&frame.pixels()[line * line_bytes..][..line_bytes]);
            });
            pixels
                .extend([0, 0, 0, u8::MAX].repeat((columns as usize - row.len()) * width as usize));
        }
    }
    Ok(Image::new(columns * width, rows * height, pixels)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_strips_wrap_in_reading_order() {
        let frame = |shade| Image::new(1000, 2, vec![shade; 8000]).unwrap();
        let sheet = arrange(&[frame(1), frame(2), frame(3)]).unwrap();
        let at = |x: usize, y: usize| sheet.pixels()[4 * (y * 2000 + x)];
        assert_eq!((sheet.width(), sheet.height()), (2000, 4));
        assert_eq!([at(999, 1), at(1000, 1), at(0, 2), at(1999, 3)], [1, 2, 3, 0]);
    }
}
