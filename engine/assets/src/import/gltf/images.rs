//! Decodes the images that materials use.

use super::buffers::Buffers;
use super::schema::{self, Document};
use super::{Warnings, inconsistent, map_in_parallel};
use crate::error::{AssetError, Result};
use crate::files::read_file;
use crate::import::{locate, uri};
use crate::{Image, limits, picture};
use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// By index in the file. One that is missing or in an unknown format is left out, with a warning.
pub(super) type Images = HashMap<usize, Arc<Image>>;

/// An image that is not decoded yet.
struct Stored<'a> {
    bytes: Cow<'a, [u8]>,
    /// `None` for one inside the model.
    file: Option<PathBuf>,
    texels: usize,
    /// The entries of the file's list that name it.
    users: Vec<usize>,
}

/// All images are measured before any is decoded.
pub(super) fn read(
    document: &Document,
    used: BTreeSet<usize>,
    buffers: &Buffers,
    model: &Path,
    warnings: &Warnings,
) -> Result<Images> {
    let place = |index: usize| format!("images[{index}]");
    let mut finder = Finder {
        buffers,
        folders: locate::texture_folders(model),
        stored: Vec::new(),
        by_file: HashMap::new(),
    };
    for index in used {
        match finder.add(index, &document.images[index]) {
            Err(e) if e.allows_placeholder() => {
                warnings.add(place(index), format!("{e} (a placeholder stands in)"));
            }
            other => other.map_err(|error| error.at(place(index)))?,
        }
    }
    let stored = finder.stored;
    let outside = stored.iter().filter(|it| it.file.is_some()).map(|it| it.bytes.len());
    let texels = stored.iter().map(|it| it.texels).sum();
    limits::check_texels(texels, buffers.stored_bytes() + outside.sum::<usize>())
        .map_err(|error| error.at("images"))?;

    let images = map_in_parallel(&stored, |_, image| {
        let decoded = Image::decode(&image.bytes).map(Arc::new);
        decoded.map_err(|error| named(error, image.file.as_deref()).at(place(image.users[0])))
    })?;
    let shared = stored.into_iter().zip(images);
    Ok(shared
        .flat_map(|(it, image)| it.users.into_iter().map(move |i| (i, image.clone())))
        .collect())
}

struct Finder<'a> {
    buffers: &'a Buffers<'a>,
    folders: Vec<PathBuf>,
    stored: Vec<Stored<'a>>,
    by_file: HashMap<PathBuf, usize>,
}

impl Finder<'_> {
    fn add(&mut self, index: usize, image: &schema::Image) -> Result<()> {
        let (bytes, file) = match (&image.uri, image.buffer_view) {
            (Some(uri), _) if uri::is_data(uri) => (uri::read(uri, &[])?.into(), None),
            (Some(uri), _) => {
                let file = uri::find(uri, &self.folders)?;
                if let Some(&known) = self.by_file.get(&locate::identity(&file)) {
                    self.stored[known].users.push(index);
                    return Ok(());
                }
                (Cow::Owned(read_file(&file, limits::FILE_BYTES)?), Some(file))
            }
            (None, Some(view)) => (self.buffers.view(view)?.0.into(), None),
            (None, None) => return Err(inconsistent("it has neither a uri nor a bufferView")),
        };
        let texels = picture::texels(&bytes).map_err(|error| named(error, file.as_deref()))?;
        self.by_file
            .extend(file.as_deref().map(|file| (locate::identity(file), self.stored.len())));
        self.stored.push(Stored { bytes, file, texels, users: vec![index] });
        Ok(())
    }
}

fn named(error: AssetError, file: Option<&Path>) -> AssetError {
    file.into_iter().fold(error, AssetError::in_file)
}
