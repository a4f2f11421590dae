//! Dark earth, with pebbles and twigs.

use super::{
    canvas::{Canvas, SIDE, Texel},
    noise::fractal,
};
use bunraku::{
    Random,
    math::{Vec2, Vec3, vec2, vec3},
};
use std::ops::Range;

const DAMP: Vec3 = vec3(0.11, 0.095, 0.075);
const DRY: Vec3 = vec3(0.23, 0.2, 0.155);
const PEBBLE: Vec3 = vec3(0.3, 0.285, 0.26);
const TWIG: Vec3 = vec3(0.3, 0.22, 0.13);

/// How many lie on the patch, their lengths in texels, their widths as a share of that, and their
/// colour.
const STREWN: [(u32, Range<f32>, Range<f32>, Vec3); 4] = [
    (1500, 1.0..2.4, 0.6..1.0, PEBBLE),
    (170, 2.5..5.0, 0.55..0.9, PEBBLE),
    (70, 7.0..18.0, 0.06..0.1, TWIG),
    (12, 6.0..10.0, 0.6..0.85, PEBBLE),
];

pub(super) fn paint() -> Canvas {
    let mut random = Random::new(2);
    let (clods, dryness) =
        (fractal(SIDE, 8, 0.56, &mut random), fractal(SIDE, 8, 0.8, &mut random));
    let mut canvas = Canvas::from_fn(|index| {
        let dry = (0.5 + 0.45 * dryness[index] + 0.35 * clods[index]).clamp(0.0, 1.0);
        Texel {
            height: 7.0 * clods[index],
            color: DAMP.lerp(DRY, dry),
            roughness: 0.82 + 0.18 * dry,
        }
    });
    for (count, lengths, widths, color) in STREWN {
        for _ in 0..count {
            let center = vec2(random.between(0.0..1.0), random.between(0.0..1.0)) * SIDE as f32;
            let heading = Vec2::from(libm::sincosf(random.between(0.0..6.3)));
            let length = random.between(lengths.clone());
            let width = length * random.between(widths.clone());
            let radii = vec3(length, width, 0.6 * width);
            canvas.lay(center, heading, radii, color * random.between(0.55..1.2));
        }
    }
    canvas
}
