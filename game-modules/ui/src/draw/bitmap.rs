//! Texels on their way to the device.

use crate::tree::Picture;
use bunraku::math::{IVec2, UVec2};

/// Premultiplied sRGB, top row first.
pub(crate) struct Bitmap {
    pub(crate) size: UVec2,
    /// Of its upper left corner, from a glyph's origin.
    pub(crate) offset: IVec2,
    /// It has colours of its own, and does not take the text's.
    pub(crate) is_colored: bool,
    pub(crate) texels: Vec<[u8; 4]>,
}

impl Bitmap {
    pub(crate) fn premultiply([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
        let scaled = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
        [scaled(red), scaled(green), scaled(blue), alpha]
    }

    /// The shown part of an image at `size`, which is no larger than that part. Each texel is the
    /// mean of those that it covers.
    pub(super) fn of_picture(picture: &Picture, size: UVec2) -> Self {
        let (source, width) = (picture.image.pixels().as_chunks().0, picture.image.width());
        let bound = |at: UVec2| {
            (at.as_u64vec2() * picture.size.as_u64vec2() / size.as_u64vec2()).as_uvec2()
                + picture.corner
        };
        let mean = |at: UVec2| {
            let (start, end) = (bound(at), bound(at + 1));
            let mut sums = [0u64; 4];
            for y in start.y..end.y {
                for texel in &source[(y * width + start.x) as usize..(y * width + end.x) as usize] {
                    let channels = sums.iter_mut().zip(Self::premultiply(*texel));
                    channels.for_each(|(sum, channel)| *sum += u64::from(channel));
                }
            }
            let count = u64::from((end - start).element_product());
            sums.map(|sum| ((sum + count / 2) / count) as u8)
        };
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        Self { size, offset: IVec2::ZERO, is_colored: true, texels: places.map(mean).collect() }
    }
}
