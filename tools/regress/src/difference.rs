//! How different two pictures look, by NVIDIA's FLIP.

use crate::png::rgb;
use bunraku::{Error, Result, assets::Image};
use flip_rs::{DEFAULT_PPD, MAGMA, RgbImage, ldr_flip};
use serde::{Deserialize, Serialize};

/// The side of a region, in pixels. One fits inside any fault of 10x10.
pub(crate) const REGION_SIDE: usize = 8;

/// The most that a picture may differ from its baseline, as FLIP errors from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tolerance {
    /// Over the whole picture. This catches a slight change everywhere.
    pub mean: f32,
    /// Over the worst 8x8 pixels. This catches a small thing that is wrong.
    pub region: f32,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { mean: 0.02, region: 0.15 }
    }
}

impl Tolerance {
    /// Sets both limits.
    pub fn new(mean: f32, region: f32) -> Self {
        Self { mean, region }
    }

    /// Whether both figures are within their limits.
    pub fn allows(&self, difference: &Difference) -> bool {
        difference.mean <= self.mean && difference.region <= self.region
    }

    pub(crate) fn is_in_range(self) -> bool {
        [self.mean, self.region].iter().all(|limit| (0.0..=1.0).contains(limit))
    }
}

/// FLIP errors between two pictures: 0 where they look the same, and at most 1.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The mean over the whole picture.
    pub mean: f32,
    /// The mean over the worst 8x8 pixels.
    pub region: f32,
    /// The top left pixel of those.
    pub region_at: [usize; 2],
    /// Each pixel's error, from black to pale yellow.
    #[serde(skip)]
    pub heat_map: Image,
}

impl Difference {
    /// Compares two sRGB pictures of one size. Alpha is ignored.
    pub fn between(expected: &Image, actual: &Image) -> Result<Self> {
        let [wanted, size] = [expected, actual].map(|it| [it.width(), it.height()]);
        let [width, height] = size.map(|side| side as usize);
        if wanted != size {
            return Err(Error::other(format!(
                "the picture is {width}x{height} and its baseline {}x{}",
                wanted[0], wanted[1]
            )));
        }
        let as_input = |image| RgbImage::new(width, height, rgb(image)).map_err(Error::other);
        let map = ldr_flip(&as_input(expected)?, &as_input(actual)?, DEFAULT_PPD);
        let errors = map.map_err(Error::other)?.into_pixels();
        let total: f64 = errors.iter().copied().map(f64::from).sum();
        let (region, region_at) = worst_region(&errors, width);
        Ok(Self {
            mean: (total / errors.len() as f64) as f32,
            region,
            region_at,
            heat_map: Image::new(size[0], size[1], errors.into_iter().flat_map(heat).collect())?,
        })
    }
}

fn heat(error: f32) -> [u8; 4] {
    let byte = |share: f32| (share * 255.0).round() as u8;
    let [red, green, blue] = MAGMA[usize::from(byte(error))].map(byte);
    [red, green, blue, u8::MAX]
}

/// Tries a region at every pixel, so that no fault is split by a grid.
fn worst_region(errors: &[f32], width: usize) -> (f32, [usize; 2]) {
    let [across, down] = [width, errors.len() / width].map(|side| side.min(REGION_SIDE));
    let row_sums: Vec<Vec<f32>> = errors
        .chunks_exact(width)
        .map(|row| row.windows(across).map(|run| run.iter().sum()).collect())
        .collect();
    let mut worst = (0.0, [0, 0]);
    for (y, rows) in row_sums.windows(down).enumerate() {
        for x in 0..=width - across {
            let mean = rows.iter().map(|row| row[x]).sum::<f32>() / (across * down) as f32;
            if mean > worst.0 {
                worst = (mean, [x, y]);
            }
        }
    }
    worst
}
