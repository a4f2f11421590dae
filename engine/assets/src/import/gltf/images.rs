//! Decodes the images that materials use.

use super::buffers::Buffers;
use super::schema::{self, Document};
use super::{Warnings, inconsistent, map_in_parallel};
use crate::error::{AssetErrorKind, Result};
use crate::{Image, import::uri};
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

/// By index in the file. One that is missing or in an unknown format is left out, with a warning.
pub(super) type Images = HashMap<usize, Arc<Image>>;

pub(super) fn read(
    document: &Document,
    used: BTreeSet<usize>,
    buffers: &Buffers,
    folder: &Path,
    warnings: &Warnings,
) -> Result<Images> {
    let images = map_in_parallel(&Vec::from_iter(used), |_, &index| {
        let place = format!("images[{index}]");
        match decode(&document.images[index], buffers, folder) {
            Ok(image) => Ok(Some((index, Arc::new(image)))),
            Err(e) if matches!(e.kind(), AssetErrorKind::File | AssetErrorKind::Unsupported) => {
                warnings.add(place, format!("{e} (a placeholder stands in)"));
                Ok(None)
            }
            Err(error) => Err(error.at(place)),
        }
    })?;
    Ok(images.into_iter().flatten().collect())
}

fn decode(image: &schema::Image, buffers: &Buffers, folder: &Path) -> Result<Image> {
    match (&image.uri, image.buffer_view) {
        (Some(uri), _) if uri.starts_with("data:") => Image::decode(&uri::read(uri, folder)?),
        (Some(uri), _) => {
            Image::decode(&uri::read(uri, folder)?).map_err(|e| e.in_file(uri.as_ref()))
        }
        (None, Some(view)) => Image::decode(buffers.view(view)?.0),
        (None, None) => Err(inconsistent("it has neither a uri nor a bufferView")),
    }
}
