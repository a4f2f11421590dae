//! What the scenes make their sounds of.

use bunraku::{Random, Result};
use bunraku_audio::Sound;
use std::f32::consts::TAU;

const RATE: u32 = 16_000;

pub(crate) fn sound(seconds: f32, mut sample: impl FnMut(f32) -> f32) -> Result<Sound> {
    let count = (seconds * RATE as f32) as u32;
    Sound::from_samples(RATE, (0..count).map(|at| sample(at as f32 / RATE as f32)))
}

/// Noise that is duller the nearer `dullness` is to 1.
pub(crate) fn noise(dullness: f32) -> impl FnMut() -> f32 {
    let (mut random, mut last) = (Random::new(1), 0.0);
    move || {
        last += (random.between(-1.0..1.0) - last) * (1.0 - dullness);
        last
    }
}

/// A struck tone that dies away in about `ring` seconds. It starts softly enough not to click.
pub(crate) fn tone(time: f32, hertz: f32, ring: f32) -> f32 {
    libm::sinf(TAU * hertz * time) * libm::expf(-5.0 * time / ring) * (time * 400.0).min(1.0)
}
