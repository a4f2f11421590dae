//! The bytes that a model names: inline data or a local file, never anything on a network.

use super::locate::{is_url, locate, never_fetched};
use crate::error::{AssetError, Result};
use crate::files::read_file;
use crate::limits;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;
use std::path::{Path, PathBuf};

const DATA: &str = "data:";
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) fn is_data(uri: &str) -> bool {
    uri.starts_with(DATA)
}

/// A relative path starts in the first of the `folders`.
pub(super) fn read(uri: &str, folders: &[PathBuf]) -> Result<Vec<u8>> {
    match uri.strip_prefix(DATA) {
        Some(data) => decode_data(data),
        None => read_file(&find(uri, folders)?, limits::FILE_BYTES),
    }
}

/// The file of exactly this path or else the likeliest in the `folders`. It may not exist.
pub(super) fn find(uri: &str, folders: &[PathBuf]) -> Result<PathBuf> {
    let decoded = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    if is_url(&decoded) {
        return Err(never_fetched(&format!("\"{uri:.200}\"")));
    }
    let exact = folders.first().map_or(Path::new(""), PathBuf::as_path).join(&decoded);
    if exact.exists() {
        return Ok(exact);
    }
    // Some exporters do not escape the percent signs of a file's name.
    Ok(locate(&decoded, folders).or_else(|| locate(uri, folders)).unwrap_or(exact))
}

fn decode_data(data: &str) -> Result<Vec<u8>> {
    let damaged = |why: &dyn std::fmt::Display| {
        AssetError::invalid(format!("the data URI is damaged ({why})"), "export the model again")
    };
    let (media_type, payload) = data.split_once(',').ok_or_else(|| damaged(&"it has no comma"))?;
    let payload = std::borrow::Cow::from(percent_decode_str(payload));
    if media_type.ends_with(";base64") {
        BASE64.decode(payload).map_err(|error| damaged(&error))
    } else {
        Ok(payload.into_owned())
    }
}
