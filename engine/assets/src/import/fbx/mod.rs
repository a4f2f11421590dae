//! FBX, binary and ASCII, through ufbx. OBJ files become the same kind of scene.

mod clips;
mod geometry;
mod images;
mod materials;
mod nodes;
mod numbers;
mod parts;
mod shapes;
mod skins;
mod source;

pub(super) use source::Source;

use super::{census, locate, text};
use crate::ModelBuilder;
use crate::error::{AssetError, Result};
use images::Images;
use nodes::Hierarchy;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";

pub(super) fn import(name: &str, bytes: &[u8], path: &Path) -> Result<ModelBuilder> {
    if bytes.starts_with(BINARY_MAGIC) {
        census::binary_fbx(bytes)?;
        return convert(name, Source::Binary(bytes), path, &[]);
    }
    census::ascii_fbx(bytes)?;
    convert(name, Source::Ascii(&text::decode(bytes)), path, &[])
}

/// Textures are looked for near `path`, and near the material `libraries` that name them.
pub(super) fn convert(
    name: &str,
    source: Source,
    path: &Path,
    libraries: &[PathBuf],
) -> Result<ModelBuilder> {
    let scene = source.parse()?;
    let (files, bytes_left) = (libraries.to_vec(), source.memory_limit());
    let mut log = Log { warnings: BTreeSet::new(), files, bytes_left };
    note_what_is_left_out(&scene, &mut log);

    let hierarchy = Hierarchy::read(&scene, name, &mut log)?;
    let mut model = ModelBuilder::new(name, hierarchy.skeleton.clone());
    let files = libraries.iter().map(PathBuf::as_path).chain([path]);
    let images = Images::new(&scene, files.flat_map(locate::texture_folders).collect());
    parts::add(&mut model, &hierarchy, images, &mut log)?;
    for clip in clips::read(&scene, &hierarchy, &mut log)? {
        model.clip(clip);
    }
    model.side_files = log.files;
    for warning in log.warnings {
        model.warning(warning);
    }
    Ok(model)
}

fn note_what_is_left_out(scene: &ufbx::Scene, log: &mut Log) {
    // MotionBuilder keeps binary settings in strings, which nothing here reads.
    let matters = |warning: &&ufbx::Warning| warning.type_ != ufbx::WarningType::BadUnicode;
    for warning in scene.metadata.warnings.iter().filter(matters) {
        let element = scene.elements.get(warning.element_id as usize);
        log.warn(element.map_or("file".into(), |it| place("object", it)), &warning.description);
    }
    for (count, what, repair) in [
        (scene.nurbs_surfaces.len(), "NURBS surfaces", "convert them to polygons"),
        (scene.cache_deformers.len(), "geometry caches", "use a skin or blend shapes"),
        (scene.constraints.len(), "constraints", "bake them into the clips"),
    ] {
        if count > 0 {
            log.warn("file", format!("its {what} ({count}) are left out; {repair}"));
        }
    }
}

/// What an import has left out so far, and how much more data it may make.
struct Log {
    warnings: BTreeSet<String>,
    /// The other files that it has read.
    files: Vec<PathBuf>,
    bytes_left: usize,
}

impl Log {
    fn warn(&mut self, place: impl Display, text: impl Display) {
        self.warnings.insert(format!("{place}: {text}"));
    }

    /// Objects can be shared, so a small file can describe a huge model.
    fn spend<T>(&mut self, count: usize) -> Result<()> {
        let left = self.bytes_left.checked_sub(count.saturating_mul(size_of::<T>()));
        self.bytes_left = left.ok_or_else(too_much_data)?;
        Ok(())
    }
}

fn too_much_data() -> AssetError {
    let problem = "it unpacks to far more data than a file of its size should";
    AssetError::too_large(problem, "export it again, with fewer objects or shorter clips")
}

fn place(kind: &str, element: &ufbx::Element) -> String {
    format!("{kind} {}", text::quoted(&element.name))
}

/// A fault that only the program that wrote the file can repair.
fn inconsistent(problem: impl Display) -> AssetError {
    AssetError::invalid(problem, "export the model again")
}
