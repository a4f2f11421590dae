//! Text as editors on any system save it.

use std::borrow::Cow;

/// The most characters of a file that a message quotes.
const QUOTED_CHARACTERS: usize = 40;

/// Reads UTF-8, UTF-16 with a byte-order mark, or else Latin-1. The result has no byte-order
/// mark, and `\n` for every kind of line end, so lines keep their numbers.
pub(super) fn decode(bytes: &[u8]) -> String {
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes).into(),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes).into(),
        [0xEF, 0xBB, 0xBF, rest @ ..] => String::from_utf8_lossy(rest),
        _ => str::from_utf8(bytes)
            .map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), Cow::from),
    };
    // Some programs end a file with a null or with DOS's end mark.
    text.trim_end_matches(['\0', '\x1A']).replace("\r\n", "\n").replace('\r', "\n")
}

/// The text in an encoding in which ASCII stands for itself. Only UTF-16 is copied.
pub(super) fn narrow(bytes: &[u8]) -> Cow<'_, [u8]> {
    match bytes {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Cow::Owned(decode(bytes).into_bytes()),
        [0xEF, 0xBB, 0xBF, rest @ ..] => Cow::Borrowed(rest),
        _ => Cow::Borrowed(bytes),
    }
}

/// The lines of a [`narrow`] text, with the numbers that they have after [`decode`].
pub(super) fn lines(mut text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    (1..).zip(std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let length = text.iter().position(|&byte| byte == b'\n' || byte == b'\r');
        let (line, end) = text.split_at(length.unwrap_or(text.len()));
        text = match end {
            [b'\r', b'\n', rest @ ..] | [_, rest @ ..] => rest,
            [] => end,
        };
        Some(line)
    }))
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|read| read.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// A piece of a file, short and printable enough for a message.
pub(super) fn quoted(text: &str) -> String {
    let text = text.trim();
    let start: String = text.chars().take(QUOTED_CHARACTERS).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}
