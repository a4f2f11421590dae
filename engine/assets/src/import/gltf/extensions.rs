//! Which extensions are read, and what to do about the others.

use super::{Warnings, schema::Document};
use crate::error::{AssetError, Result};

const SUPPORTED: [&str; 6] = [
    "EXT_meshopt_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

pub(super) fn check(document: &Document, warnings: &Warnings) -> Result<()> {
    let unsupported = |name: &&String| !SUPPORTED.contains(&name.as_str());
    if let Some(name) = document.extensions_required.iter().find(unsupported) {
        let problem = format!("the extension {name} is not supported");
        return Err(AssetError::unsupported(problem, conversion(name)).at("extensionsRequired"));
    }
    for name in document.extensions_used.iter().filter(unsupported) {
        warnings.add("extensionsUsed", format!("the optional extension {name} is ignored"));
    }
    Ok(())
}

fn conversion(extension: &str) -> &'static str {
    match extension {
        "KHR_draco_mesh_compression" => {
            "convert the file with `gltf-transform copy in.glb out.glb`, or export it without Draco"
        }
        "KHR_materials_pbrSpecularGlossiness" => {
            "convert the file with `gltf-transform metalrough in.glb out.glb`"
        }
        "KHR_texture_basisu" | "EXT_texture_webp" | "EXT_texture_avif" => {
            "export the model with PNG or JPEG textures"
        }
        _ => "export the model without it",
    }
}
