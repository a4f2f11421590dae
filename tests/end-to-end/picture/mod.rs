//! The renderer's pictures against independent answers.

mod costs;
mod lifecycle;
mod lighting;
mod maps;
mod model_lights;
mod post;
mod shadows;
mod skinning;
mod spots;
mod surfaces;

use bunraku::{assets::Image, math::DVec3};

/// An 8-bit sRGB picture.
pub(crate) struct Picture(pub(crate) Image);

impl Picture {
    pub(crate) fn places(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let (width, height) = (self.0.width(), self.0.height());
        (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
    }

    pub(crate) fn bytes(&self, [x, y]: [u32; 2]) -> [u8; 3] {
        self.0.pixels()[4 * (y * self.0.width() + x) as usize..][..3].try_into().unwrap()
    }

    pub(crate) fn radiance(&self, place: [u32; 2]) -> DVec3 {
        let decode = |byte: u8| match f64::from(byte) / 255.0 {
            level if level <= 0.04045 => level / 12.92,
            level => ((level + 0.055) / 1.055).powf(2.4),
        };
        self.bytes(place).map(decode).into()
    }

    /// The pixels in which some channel differs by more than `levels`.
    pub(crate) fn pixels_unlike(&self, other: &Self, levels: u8) -> usize {
        assert_eq!([self.0.width(), self.0.height()], [other.0.width(), other.0.height()]);
        let differs = |place: &[u32; 2]| {
            self.bytes(*place).iter().zip(other.bytes(*place)).any(|(a, b)| a.abs_diff(b) > levels)
        };
        self.places().filter(differs).count()
    }

    /// The pixels that are not black.
    pub(crate) fn lit_pixels(&self) -> usize {
        self.places().filter(|place| self.bytes(*place) != [0; 3]).count()
    }

    /// Allows 3%, of which 8-bit rounding and dither take up to 2, and a little more near black.
    #[track_caller]
    pub(crate) fn assert_radiance(&self, place: [u32; 2], expected: DVec3) {
        let (seen, expected) = (self.radiance(place), expected.min(DVec3::ONE));
        let is_near = (seen - expected).abs().cmple(expected * 0.03 + 0.002).all();
        assert!(is_near, "pixel {place:?} is {seen:.4}, not {expected:.4}");
    }

    /// Allows rounding everywhere, and a thousandth of the pixels to fall on the other side of an edge.
    #[track_caller]
    pub(crate) fn assert_like(&self, expected: &Self, what: &str) {
        let (unlike, all) = (self.pixels_unlike(expected, 3), self.places().count());
        assert!(expected.lit_pixels() > all / 100, "{what}: the picture is empty");
        assert!(unlike <= all / 1000, "{what}: {unlike} of {all} pixels differ");
    }
}
