//! Importers. Each format is a module that fills a [`ModelBuilder`].

mod bvh;
mod fbx;
mod gltf;
mod locate;
mod obj;
mod text;
mod uri;

use crate::ModelBuilder;
use crate::error::{AssetError, Result};
use crate::files::read_file;
use std::path::Path;

/// Model formats that are recognised only to be refused by name.
const OTHER_FORMATS: [&str; 7] = ["blend", "dae", "ply", "stl", "usd", "usdc", "usdz"];

pub(crate) fn import(path: &Path) -> Result<ModelBuilder> {
    let bytes = read_file(path)?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        "bvh" => bvh::import(&name, &bytes),
        "fbx" => fbx::import(&name, &bytes, path),
        "obj" => obj::import(&name, &bytes, path),
        "mtl" => {
            let problem = "an MTL file holds only materials";
            Err(AssetError::unsupported(problem, "open the OBJ file that names it"))
        }
        other if OTHER_FORMATS.contains(&other) => {
            let problem = format!("{} files are not supported", other.to_uppercase());
            Err(AssetError::unsupported(problem, "export the model as glTF 2.0 (.glb) or FBX"))
        }
        _ => gltf::import(&name, &bytes, path.parent().unwrap_or(Path::new(""))),
    }
}
