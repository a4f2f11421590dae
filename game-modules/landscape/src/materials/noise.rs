//! Square images of noise that tile.

use super::byte;
use bunraku::{
    Random,
    math::{Vec2, vec2},
};
use std::sync::LazyLock;

pub(crate) const NOISE_SIDE: u32 = 256;

/// Four independent noises about a half, for clouds, wisps and the moon's seas.
pub(crate) fn noise_texels() -> &'static [[u8; 4]] {
    static TEXELS: LazyLock<Vec<[u8; 4]>> = LazyLock::new(|| {
        let mut random = Random::new(1);
        let noises = [(); 4].map(|()| fractal(NOISE_SIDE as usize, 8, 0.5, &mut random));
        let texel = |index: usize| noises.each_ref().map(|it| byte(0.5 + 0.5 * it[index]));
        (0..noises[0].len()).map(texel).collect()
    });
    &TEXELS
}

/// Octaves of gradient noise from `cells` a side down to a few texels, from about -1 to 1.
pub(super) fn fractal(side: usize, cells: usize, gain: f32, random: &mut Random) -> Vec<f32> {
    let mut sum = vec![0.0; side * side];
    let (mut cells, mut weight) = (cells, 1.0);
    while 2 * cells <= side {
        add_octave(&mut sum, side, cells, weight, random);
        (cells, weight) = (2 * cells, weight * gain);
    }
    sum
}

fn add_octave(sum: &mut [f32], side: usize, cells: usize, weight: f32, random: &mut Random) {
    // Each octave lies elsewhere, or all would be 0 at the corners of the widest.
    let shift = [random.below(side), random.below(side)];
    let mut gradient = || vec2(random.between(-1.2..1.2), random.between(-1.2..1.2)) * weight;
    let gradients: Vec<Vec2> = (0..cells * cells).map(|_| gradient()).collect();
    let [columns, rows] = shift.map(|shift| {
        let locate = |texel: usize| {
            let place = ((texel + shift) % side * cells) as f32 / side as f32;
            let t = place.fract();
            (place as usize, (place as usize + 1) % cells, t, t * t * (3.0 - 2.0 * t))
        };
        (0..side).map(locate).collect::<Vec<_>>()
    });
    for (line, (near, far, y, down)) in sum.chunks_exact_mut(side).zip(rows) {
        let (near, far) = (&gradients[near * cells..], &gradients[far * cells..]);
        for (value, &(left, right, x, across)) in line.iter_mut().zip(&columns) {
            let row = |row: &[Vec2], y: f32| {
                let from = row[left].x * x + row[left].y * y;
                from + (row[right].x * (x - 1.0) + row[right].y * y - from) * across
            };
            let from = row(near, y);
            *value += from + (row(far, y - 1.0) - from) * down;
        }
    }
}
