//! Which extensions are read, and what to do about the others.

use super::{Warnings, schema::Document};
use crate::error::{AssetError, Result};

const SUPPORTED: [&str; 11] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Extensions whose images are not decoded, with the name of their format.
const OTHER_IMAGES: [(&str, &str); 2] = [("EXT_texture_avif", "AVIF"), ("MSFT_texture_dds", "DDS")];

/// Returns those of the file's extensions that are read.
pub(super) fn check(document: &Document, warnings: &Warnings) -> Result<Vec<String>> {
    let has_fallbacks = document.textures.iter().all(|texture| texture.image().is_some());
    let listed = document.extensions_used.iter().chain(&document.extensions_required);
    let (mut read, others): (Vec<_>, _) = listed.partition(|it| SUPPORTED.contains(&it.as_str()));
    let is_served =
        |name: &str| SUPPORTED.contains(&name) || (has_fallbacks && image_format(name).is_some());
    if let Some(name) = document.extensions_required.iter().find(|name| !is_served(name)) {
        let images = image_format(name).map(|it| format!(" ({it} textures)")).unwrap_or_default();
        let problem = format!("the extension {name}{images} is not supported");
        return Err(AssetError::unsupported(problem, conversion(name)).at("extensionsRequired"));
    }
    for name in others {
        let text = match image_format(name) {
            Some(format) if has_fallbacks => {
                format!("the {format} textures of {name} are ignored, and their fallbacks are read")
            }
            Some(format) => {
                format!("the {format} textures of {name} are not supported; {}", conversion(name))
            }
            None => format!("the optional extension {name} is ignored"),
        };
        warnings.add("extensionsUsed", text);
    }
    read.sort();
    read.dedup();
    Ok(read.into_iter().cloned().collect())
}

fn image_format(extension: &str) -> Option<&'static str> {
    OTHER_IMAGES.iter().find(|other| other.0 == extension).map(|other| other.1)
}

fn conversion(extension: &str) -> &'static str {
    match extension {
        "KHR_materials_pbrSpecularGlossiness" => {
            "convert the file with `gltf-transform metalrough in.glb out.glb`"
        }
        _ if image_format(extension).is_some() => {
            "export the model with PNG, JPEG, WebP or KTX2 textures"
        }
        _ => "export the model without it",
    }
}
