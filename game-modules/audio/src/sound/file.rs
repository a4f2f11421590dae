//! Reads and decodes a sound file.

use super::{check, container};
use kira::sound::static_sound::StaticSoundData;
use std::{io::Cursor, panic::catch_unwind, path::Path};

const MOST_BYTES: u64 = 512 << 20;

/// The error is the problem and its repair.
pub(super) fn read(path: &Path) -> Result<StaticSoundData, String> {
    let _zone = bunraku::zones::zone("load sound");
    let unreadable = |error| format!("it cannot be read: {error}; check the path");
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("it is not a file; name a WAV or Ogg Vorbis file".into());
    } else if metadata.len() > MOST_BYTES {
        return Err(format!("it is over {} MiB; cut it into parts", MOST_BYTES >> 20));
    }
    let bytes = std::fs::read(path).map_err(unreadable)?;
    container::check(&bytes)?;
    let decode = || StaticSoundData::from_cursor(Cursor::new(bytes)).map_err(|it| it.to_string());
    let data = catch_unwind(decode).unwrap_or_else(|_| Err("the decoder failed".into()));
    check(data.map_err(|reason| {
        format!(
            "it cannot be decoded ({reason}); export it as mono or stereo, in PCM WAV or Ogg Vorbis"
        )
    })?)
}
