//! Reads and decodes a sound file.

use super::{check, container};
use kira::sound::static_sound::StaticSoundData;
use std::{io::Cursor, panic::catch_unwind, path::Path};

const MOST_BYTES: usize = 512 << 20;

/// The error is the problem and its repair.
pub(super) fn read(path: &Path) -> Result<StaticSoundData, String> {
    let _zone = bunraku::zones::zone("load sound");
    let bytes = bunraku::assets::read_file(path, MOST_BYTES)
        .map_err(|error| format!("{}; {}", error.problem(), error.repair()))?;
    container::check(&bytes)?;
    let decode = || StaticSoundData::from_cursor(Cursor::new(bytes)).map_err(|it| it.to_string());
    let data = catch_unwind(decode).unwrap_or_else(|_| Err("the decoder failed".into()));
    check(data.map_err(|reason| {
        format!(
            "it cannot be decoded ({reason}); export it as mono or stereo, in PCM WAV or Ogg Vorbis"
        )
    })?)
}
