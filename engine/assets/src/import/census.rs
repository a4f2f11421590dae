//! Counts what an OBJ, FBX or BVH file holds, in its bytes as they lie, so that one past a limit
//! is refused before it is decoded or parsed. Damage is left for the parser to name.

use super::text;
use crate::error::{AssetError, Result};
use crate::limits::{self, JOINTS, MESH_VERTICES};
use std::ops::Range;

const CORNERS: &str = "corners of faces";
/// In a binary FBX file: the flag for big-endian numbers, the version, and the first record.
const BYTE_ORDER_AT: usize = 22;
const VERSION_AT: usize = 23;
const RECORDS_AT: usize = 27;
/// From this version on, a record's offsets have eight bytes.
const FIRST_WIDE_VERSION: usize = 7500;

/// Each object is a mesh, and so is each group that is in no object.
pub(super) fn obj(bytes: &[u8]) -> Result<()> {
    let (mut meshes, mut corners, mut is_in_object) = (0, 0, false);
    for (number, line) in text::lines(&text::narrow(bytes)) {
        match first_word(line) {
            (b"f", rest) => {
                let more = count_corners(rest);
                meshes += usize::from(corners == 0 && more > 0);
                corners += more;
                limits::check(corners, MESH_VERTICES, CORNERS).map_err(on_line(number))?;
                limits::check(meshes, JOINTS, "objects").map_err(on_line(number))?;
            }
            (b"o", name) => (corners, is_in_object) = (0, !name.trim_ascii().is_empty()),
            (b"g", _) if !is_in_object => corners = 0,
            _ => {}
        }
    }
    Ok(())
}

fn count_corners(face: &[u8]) -> usize {
    let (mut count, mut was_space) = (0, true);
    for &byte in face {
        if byte == b'#' || byte == b'\\' {
            break;
        }
        let is_space = byte <= b' ';
        count += usize::from(was_space && !is_space);
        was_space = is_space;
    }
    count
}

pub(super) fn bvh(bytes: &[u8]) -> Result<()> {
    let mut joints = 0;
    for (number, line) in text::lines(&text::narrow(bytes)) {
        let is = |keyword: &str| first_word(line).0.eq_ignore_ascii_case(keyword.as_bytes());
        if is("MOTION") {
            break;
        }
        joints += usize::from(is("ROOT") || is("JOINT") || is("End"));
        limits::check(joints, JOINTS, "joints").map_err(on_line(number))?;
    }
    Ok(())
}

/// Before version 7, objects have no ids and arrays no lengths, and nothing is counted.
pub(super) fn ascii_fbx(bytes: &[u8]) -> Result<()> {
    let mut nodes = 0;
    for (number, line) in text::lines(&text::narrow(bytes)) {
        match first_word(line) {
            (b"Model:", rest) if leading_number(rest).is_some() => {
                nodes += 1;
                limits::check(nodes, JOINTS, "nodes").map_err(on_line(number))?;
            }
            (b"PolygonVertexIndex:", rest) => {
                let length = rest.trim_ascii_start().strip_prefix(b"*").and_then(leading_number);
                limits::check(length.unwrap_or(0), MESH_VERTICES, CORNERS)
                    .map_err(on_line(number))?;
            }
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn binary_fbx(file: &[u8]) -> Result<()> {
    let version = file.get(VERSION_AT..RECORDS_AT).filter(|_| file[BYTE_ORDER_AT] == 0);
    let Some(version) = version.and_then(little_endian) else { return Ok(()) };
    let width = if version < FIRST_WIDE_VERSION { 4 } else { 8 };
    let within = |range| records(file, width, range);
    let at = |record: &Record| format!("byte {}", record.start);

    let lists = within(RECORDS_AT..file.len()).filter(|record| record.name == b"Objects");
    let mut nodes = 0;
    for object in lists.flat_map(|list| within(list.children)) {
        nodes += usize::from(object.name == b"Model");
        limits::check(nodes, JOINTS, "nodes").map_err(|error| error.at(at(&object)))?;
        for field in within(object.children).filter(|it| it.name == b"PolygonVertexIndex") {
            let length = field.values.strip_prefix(b"i").and_then(|it| little_endian(it.get(..4)?));
            limits::check(length.unwrap_or(0), MESH_VERTICES, CORNERS)
                .map_err(|error| error.at(at(&field)))?;
        }
    }
    Ok(())
}

/// A node of a binary FBX file's tree.
struct Record<'a> {
    start: usize,
    name: &'a [u8],
    values: &'a [u8],
    children: Range<usize>,
}

/// The records that follow each other in `range`, up to the empty one or to any damage. Each
/// begins with its end, its number of values and their length, of `width` bytes each.
fn records(file: &[u8], width: usize, mut range: Range<usize>) -> impl Iterator<Item = Record<'_>> {
    std::iter::from_fn(move || {
        let (header, rest) = file.get(range.clone())?.split_at_checked(3 * width)?;
        let (&name_length, rest) = rest.split_first()?;
        let (name, rest) = rest.split_at_checked(usize::from(name_length))?;
        let (values, rest) = rest.split_at_checked(little_endian(&header[2 * width..])?)?;
        let children = range.end - rest.len()..little_endian(&header[..width])?;
        if !(children.start..=range.end).contains(&children.end) {
            return None;
        }
        let start = std::mem::replace(&mut range.start, children.end);
        Some(Record { start, name, values, children })
    })
}

fn little_endian(bytes: &[u8]) -> Option<usize> {
    bytes.iter().rev().fold(0, |number: u64, &byte| (number << 8) | u64::from(byte)).try_into().ok()
}

fn first_word(line: &[u8]) -> (&[u8], &[u8]) {
    let line = line.trim_ascii_start();
    line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()))
}

fn leading_number(text: &[u8]) -> Option<usize> {
    let digits = text.trim_ascii_start().split(|byte| !byte.is_ascii_digit()).next()?;
    str::from_utf8(digits).ok()?.parse().ok()
}

fn on_line(number: usize) -> impl Fn(AssetError) -> AssetError {
    move |error| error.at(format!("line {number}"))
}
