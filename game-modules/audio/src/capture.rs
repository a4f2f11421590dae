//! Sound that was rendered into memory.

use bunraku::{Error, Result};
use std::path::Path;

/// What a [`Mixer`](crate::Mixer) rendered in place of a device.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Capture {
    pub(crate) frames: Vec<[f32; 2]>,
}

impl Capture {
    /// Its frames a second.
    pub const RATE: u32 = crate::sound::RATE;

    /// The left and the right sample of each instant.
    pub fn frames(&self) -> &[[f32; 2]] {
        &self.frames
    }

    /// The root of the mean square of the left samples, and of the right.
    pub fn loudness(&self) -> [f32; 2] {
        [0, 1].map(|side| {
            let squares: f64 = self.frames.iter().map(|it| f64::from(it[side] * it[side])).sum();
            (squares / self.frames.len().max(1) as f64).sqrt() as f32
        })
    }

    /// Writes a 16-bit stereo WAV file.
    pub fn save_wav(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let size = u32::try_from(self.frames.len() * 4 + 36).map_err(|_| Error::File {
            path: path.to_owned(),
            problem: "a WAV file holds 6 hours at most; take the capture more often".into(),
        })?;
        let mut bytes = [&b"RIFF"[..], &size.to_le_bytes(), b"WAVEfmt "].concat();
        // The format's size; PCM in 2 channels; frames and bytes a second; 4 bytes of 16-bit samples.
        let format = [16, 1 | 2 << 16, Self::RATE, Self::RATE * 4, 4 | 16 << 16];
        bytes.extend(format.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(b"data".iter().chain(&(size - 36).to_le_bytes()));
        let samples = self.frames.as_flattened().iter().map(|it| (it * 32768.0).round() as i16);
        bytes.extend(samples.flat_map(i16::to_le_bytes));
        Ok(bunraku::assets::write_file(path, &bytes)?)
    }
}
