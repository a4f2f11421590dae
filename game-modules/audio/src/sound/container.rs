//! Checks that a file is whole. The decoder would skip a damaged page, or stop early, in silence.

use super::{MOST_FRAMES, check_rate, too_long};

const REPAIR: &str = "copy or export it again";
const PAGE_HEADER: usize = 27;
const LAST_PAGE: u8 = 4;

pub(super) fn check(bytes: &[u8]) -> Result<(), String> {
    if bytes.is_empty() {
        Err(format!("it is empty; {REPAIR}"))
    } else if bytes.starts_with(b"OggS") {
        check_ogg(bytes)
    } else if bytes.starts_with(b"RIFF") {
        check_wav(bytes)
    } else {
        Err("it is neither WAV nor Ogg; convert it to PCM WAV or Ogg Vorbis".into())
    }
}

/// A little-endian number.
fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte))
}

fn part(bytes: &[u8], start: usize, length: usize) -> Result<&[u8], String> {
    let cut_short = || format!("it is cut short at byte {}; {REPAIR}", bytes.len());
    bytes.get(start..start.saturating_add(length)).ok_or_else(cut_short)
}

fn check_wav(bytes: &[u8]) -> Result<(), String> {
    let (mut at, mut frame_size) = (12, None);
    loop {
        let (name, size) = part(bytes, at, 8)?.split_at(4);
        let body = part(bytes, at + 8, number(size) as usize)?;
        match (name, frame_size) {
            (b"fmt ", _) if body.len() >= 16 => {
                check_rate(number(&body[4..8]) as u32)?;
                let size = number(&body[12..14]);
                if size == 0 || size != number(&body[2..4]) * number(&body[14..16]).div_ceil(8) {
                    return Err(format!(
                        "its format at byte {at} is not plain samples; export it as PCM"
                    ));
                }
                frame_size = Some(size as usize);
            }
            (b"data", Some(size)) if body.len() / size > MOST_FRAMES => return Err(too_long()),
            (b"data", Some(_)) => return Ok(()),
            (b"data", None) => return Err(format!("its samples have no format; {REPAIR}")),
            _ => {}
        }
        at += 8 + body.len().next_multiple_of(2);
    }
}

fn check_ogg(bytes: &[u8]) -> Result<(), String> {
    let mut at = 0;
    for expected in 0.. {
        let header = part(bytes, at, PAGE_HEADER)?;
        let lengths = part(bytes, at + PAGE_HEADER, header[26].into())?;
        let body: usize = lengths.iter().map(|length| usize::from(*length)).sum();
        let page = part(bytes, at, PAGE_HEADER + lengths.len() + body)?;
        let sum =
            [&page[..22], &[0; 4], &page[26..]].into_iter().flatten().fold(0, add_to_checksum);
        if u64::from(sum) != number(&header[22..26]) {
            return Err(format!("the page at byte {at} is damaged; {REPAIR}"));
        } else if header[14..18] != bytes[14..18] {
            return Err("it holds several streams; export one alone".into());
        } else if number(&header[18..22]) != expected {
            return Err(format!("a page is missing before byte {at}; {REPAIR}"));
        } else if (MOST_FRAMES as u64 + 1..u64::MAX).contains(&number(&header[6..14])) {
            return Err(too_long());
        }
        at += page.len();
        if header[5] & LAST_PAGE != 0 {
            break;
        }
    }
    match bytes[at..].starts_with(b"OggS") {
        true => Err("it holds several streams; export one alone".into()),
        false => Ok(()),
    }
}

/// Ogg's CRC-32, which starts from 0 and takes the high bit first.
fn add_to_checksum(sum: u32, byte: &u8) -> u32 {
    let shift = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7);
    (0..8).fold(sum ^ (u32::from(*byte) << 24), shift)
}
