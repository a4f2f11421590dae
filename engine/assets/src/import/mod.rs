//! Importers. Each format is a module that fills a [`ModelBuilder`].

mod bvh;
mod gltf;
mod text;
mod uri;

use crate::ModelBuilder;
use crate::error::{AssetError, Result};
use crate::files::read_file;
use std::path::Path;

/// Model formats that are recognised only to be refused by name.
const OTHER_FORMATS: [&str; 9] = ["blend", "dae", "fbx", "obj", "ply", "stl", "usd", "usdc", "usdz"];

pub(crate) fn import(path: &Path) -> Result<ModelBuilder> {
    let bytes = read_file(path)?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if OTHER_FORMATS.contains(&extension.as_str()) {
        let problem = format!("{} files are not supported", extension.to_uppercase());
        return Err(AssetError::unsupported(problem, "export the model as glTF 2.0 (.glb)"));
    }
    if extension == "bvh" {
        return bvh::import(&name, &bytes);
    }
    gltf::import(&name, &bytes, path.parent().unwrap_or(Path::new("")))
}
