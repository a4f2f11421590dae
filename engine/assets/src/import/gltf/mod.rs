//! glTF 2.0, as `.gltf` and `.glb`.

mod accessor;
mod buffers;
mod census;
mod clips;
mod compression;
mod container;
mod draco;
mod extensions;
mod images;
mod instances;
mod lights;
mod materials;
mod nodes;
mod parts;
mod primitive;
mod scenes;
mod schema;
mod weights;

use super::{locate, uri};
use crate::ModelBuilder;
use crate::error::{AssetError, Result};
use crate::model::Contents;
use accessor::Accessors;
use buffers::Buffers;
use materials::Materials;
use nodes::Hierarchy;
use parts::Parts;
use rayon::prelude::*;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub(super) fn import(
    name: &str,
    bytes: &[u8],
    path: &Path,
    scene: Option<&str>,
) -> Result<ModelBuilder> {
    let warnings = Warnings::default();
    let (mut document, binary) = container::open(bytes)?;
    let extensions = extensions::check(&document, &warnings)?;
    let (scenes, scene) = scenes::choose(&document, scene, &warnings)?;
    nodes::give_nodes_if_none(&mut document, name);

    let folder = path.parent().unwrap_or(Path::new(""));
    let buffers = Buffers::load(&document, binary, folder, bytes.len())?;
    let accessors = Accessors::new(&document, &buffers);
    let hierarchy = Hierarchy::read(&document, scene, &warnings)?;
    let lights = lights::read(&document, &hierarchy, &warnings)?;
    let parts = Parts::plan(&document, &hierarchy, &accessors, &warnings)?;
    let (looks, clips) = rayon::join(
        || -> Result<_> {
            let used = parts.materials();
            let materials = Materials::read(&document, &used, &buffers, path, &warnings)?;
            Ok((parts.read_meshes(&accessors, &materials, &warnings)?, materials))
        },
        || clips::read(&document, &accessors, &hierarchy, &warnings),
    );
    let ((meshes, materials), clips) = (looks?, clips?);

    let mut model = ModelBuilder::new(name, hierarchy.skeleton.clone());
    model.side_files = side_files(&document, path, folder);
    parts.add_to(&mut model, meshes, materials, &accessors)?;
    for clip in clips {
        model.clip(clip);
    }
    for light in lights {
        model.light(light);
    }
    model.contents = Contents { scenes, scene, extensions };
    for warning in warnings.into_sorted() {
        model.warning(warning);
    }
    Ok(model)
}

/// The files of the buffers and the images, whether they exist or not.
fn side_files(document: &schema::Document, model: &Path, folder: &Path) -> Vec<PathBuf> {
    let (beside, around) = (vec![folder.to_owned()], locate::texture_folders(model));
    let buffers = document.buffers.iter().map(|it| (&it.uri, &beside));
    let images = document.images.iter().map(|it| (&it.uri, &around));
    let file = |(written, folders): (&Option<String>, &Vec<PathBuf>)| {
        uri::find(written.as_deref().filter(|it| !uri::is_data(it))?, folders).ok()
    };
    buffers.chain(images).filter_map(file).collect()
}

/// Collects warnings from any thread.
#[derive(Default)]
struct Warnings(Mutex<Vec<String>>);

impl Warnings {
    fn add(&self, place: impl Display, text: impl Display) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(format!("{place}: {text}"));
    }

    fn into_sorted(self) -> Vec<String> {
        let mut warnings = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        warnings.sort();
        warnings.dedup();
        warnings
    }
}

/// A fault that only the program that wrote the file can repair.
fn inconsistent(problem: impl Display) -> AssetError {
    AssetError::invalid(problem, "export the model again, or correct this value")
}

/// Follows an index into one of the document's lists.
fn item<'a, T>(items: &'a [T], list: &str, index: usize) -> Result<&'a T> {
    items.get(index).ok_or_else(|| {
        inconsistent(format!("{list}[{index}] does not exist: the list has {} items", items.len()))
    })
}

/// Maps in parallel. The error is that of the first item to fail, whatever the threads' timing.
fn map_in_parallel<T: Sync, U: Send>(
    items: &[T],
    map: impl Fn(usize, &T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let results: Vec<_> = items.par_iter().enumerate().map(|(i, item)| map(i, item)).collect();
    results.into_iter().collect()
}
