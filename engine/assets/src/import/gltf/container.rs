//! Splits a file into its JSON and its binary chunk, and parses the JSON.

use super::{census, inconsistent, schema::Document};
use crate::error::{AssetError, Result};
use crate::import::text;
use serde_json::Value;

const HEADER_BYTES: usize = 12;
const COPY_AGAIN: &str = "copy, download or export the file again";

pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    // The specification asks for plain UTF-8, which editors and older exporters do not all write.
    let document = match str::from_utf8(json) {
        Ok(text) => parse(text.trim_start_matches('\u{feff}').as_bytes())?,
        Err(_) => parse(text::decode(json).as_bytes())?,
    };
    match &document.asset {
        Some(asset) if asset.version.split('.').next() == Some("2") => Ok((document, binary)),
        Some(asset) => Err(other_version(&asset.version).at("asset.version")),
        None => Err(not_gltf().at("asset")),
    }
}

fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let truncated = |place: &str, needed: usize| {
        let problem = format!("the file is truncated: it has {} of {needed} bytes", bytes.len());
        AssetError::invalid(problem, COPY_AGAIN).at(place)
    };
    let (version, length) =
        word(bytes, 4).zip(word(bytes, 8)).ok_or_else(|| truncated("GLB header", HEADER_BYTES))?;
    if version != 2 {
        return Err(other_version(&version.to_string()).at("GLB header"));
    }
    let mut rest = bytes.get(..length).ok_or_else(|| truncated("GLB header", length))?;
    rest = rest.get(HEADER_BYTES..).unwrap_or_default();
    let (mut json, mut binary) = (None, None);
    while let Some((length, kind)) = word(rest, 0).zip(rest.get(4..8)) {
        let (content, after) = rest[8..].split_at_checked(length).ok_or_else(|| {
            let problem = format!("a chunk of {length} bytes passes the end of the file");
            AssetError::invalid(problem, COPY_AGAIN).at("GLB chunks")
        })?;
        match kind {
            b"JSON" => json = json.or(Some(content)),
            b"BIN\0" => binary = binary.or(Some(content)),
            _ => {}
        }
        rest = after;
    }
    let missing = || AssetError::invalid("there is no JSON chunk", COPY_AGAIN).at("GLB chunks");
    Ok((json.ok_or_else(missing)?, binary))
}

fn word(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}

fn parse(json: &[u8]) -> Result<Document> {
    if !json.trim_ascii_start().starts_with(b"{") {
        return Err(not_gltf());
    }
    // Some exporters pad the chunk with zeros in place of spaces.
    let json = &json[..json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    census::check(json)?;
    serde_json::from_slice(json).or_else(|_| parse_with_care(json))
}

/// The slow way, which tracks the path and takes integers written as `2.0`, as glTF allows.
fn parse_with_care(json: &[u8]) -> Result<Document> {
    let mut value: Value = serde_json::from_slice(json).map_err(|error| {
        let fault = if error.is_eof() { "truncated" } else { "damaged" };
        AssetError::invalid(format!("the JSON is {fault}: {error}"), COPY_AGAIN)
    })?;
    if let Some(version) = value["asset"]["version"].as_str().filter(|v| v.starts_with('1')) {
        return Err(other_version(version).at("asset.version"));
    }
    make_whole_numbers_integers(&mut value);
    serde_path_to_error::deserialize(value)
        .map_err(|error| inconsistent(error.inner()).at(error.path()))
}

fn make_whole_numbers_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_whole_numbers_integers),
        _ => {
            if let Some(whole) = value.as_f64().filter(|&number| f64::from(number as u32) == number)
            {
                *value = Value::from(whole as u32);
            }
        }
    }
}

fn not_gltf() -> AssetError {
    AssetError::unsupported("this is not a glTF file", "give a .gltf or .glb model")
}

fn other_version(version: &str) -> AssetError {
    let problem = format!("glTF version {version} is not supported");
    AssetError::unsupported(problem, "export the model as glTF 2.0")
}
