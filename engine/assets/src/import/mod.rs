//! Importers. Each format is a module that fills a [`ModelBuilder`].

mod bvh;
mod census;
mod fbx;
mod gltf;
mod locate;
mod obj;
mod text;
mod uri;

use crate::error::{AssetError, Result};
use crate::files::read_file;
use crate::{ModelBuilder, limits};
use std::path::Path;

/// Model formats that are recognised only to be refused by name.
const OTHER_FORMATS: [&str; 7] = ["blend", "dae", "ply", "stl", "usd", "usdc", "usdz"];

/// Splits `level.glb#Night`, unless a file has that whole name.
pub(crate) fn file_and_scene(path: &Path) -> (&Path, Option<&str>) {
    let text = path.to_str().filter(|_| !path.exists()).unwrap_or_default();
    let splits = text.rmatch_indices('#').map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]));
    let mut splits = splits.map(|(file, scene)| (file, Some(scene)));
    splits.find(|(file, _)| file.is_file()).unwrap_or((path, None))
}

pub(crate) fn import(path: &Path, scene: Option<&str>) -> Result<ModelBuilder> {
    if locate::is_url(&path.to_string_lossy()) && !path.exists() {
        return Err(locate::never_fetched("it"));
    }
    let bytes = read_file(path, limits::FILE_BYTES)?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        "bvh" | "fbx" | "obj" if scene.is_some() => Err(AssetError::unsupported(
            "only glTF files have scenes to choose from",
            "leave out the # and what follows it",
        )),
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
        _ => gltf::import(&name, &bytes, path, scene),
    }
}
