//! The bytes that a model names: inline data or a local file, never anything on a network.

use crate::error::{AssetError, AssetErrorKind, Result};
use crate::files::read_file;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;
use std::path::{Path, PathBuf};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A relative path starts in `folder`.
pub(super) fn read(uri: &str, folder: &Path) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        return decode_data(data);
    }
    read_file(&path(uri, folder)?)
}

/// The file that a URI names, if it names one.
pub(super) fn file(uri: &str, folder: &Path) -> Option<PathBuf> {
    if uri.starts_with("data:") { None } else { path(uri, folder).ok() }
}

fn path(uri: &str, folder: &Path) -> Result<PathBuf> {
    let decoded = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    if decoded.contains("://") || decoded.starts_with("//") {
        let problem = format!("\"{uri}\" is a URL, and URLs are never fetched");
        let repair = "put that file beside the model and name it by a relative path";
        return Err(AssetError::new(AssetErrorKind::File, problem, repair));
    }
    // Some exporters do not escape the percent signs of a file's name.
    let (path, verbatim) = (folder.join(decoded), folder.join(uri));
    Ok(if !path.exists() && verbatim.exists() { verbatim } else { path })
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
