//! What `inspect` says of a model's skins, textures, lights, scenes and extensions.

use bunraku::anim::Binding;
use bunraku::assets::{Light, LightKind, Material, Model, Part, TextureMap};
use serde::Serialize;
use std::{collections::BTreeSet, fmt};

#[derive(Serialize)]
pub(super) struct Extras<'a> {
    /// Equal skins count as one.
    skins: usize,
    textures: Vec<TextureSummary<'a>>,
    lights: Vec<LightSummary<'a>>,
    scenes: &'a [String],
    /// The one that was read.
    scene: Option<usize>,
    extensions: &'a [String],
}

#[derive(Serialize)]
struct TextureSummary<'a> {
    material: &'a str,
    map: &'static str,
    size: [u32; 2],
    uv_set: u32,
}

#[derive(Serialize)]
struct LightSummary<'a> {
    name: &'a str,
    kind: &'static str,
    color: [f32; 3],
    intensity: f32,
    range: Option<f32>,
}

impl<'a> Extras<'a> {
    pub(super) fn of(model: &'a Model) -> Self {
        let skin = |part: &Part| match part.binding {
            Binding::Skinned { first_slot } => Some(first_slot),
            Binding::Rigid { .. } => None,
        };
        Self {
            skins: model.parts().iter().filter_map(skin).collect::<BTreeSet<_>>().len(),
            textures: model.materials().iter().flat_map(textures).collect(),
            lights: model.lights().iter().map(light).collect(),
            scenes: model.scenes(),
            scene: model.scene(),
            extensions: model.extensions(),
        }
    }
}

fn textures(material: &Material) -> impl Iterator<Item = TextureSummary<'_>> {
    let maps = [
        ("base-color", &material.base_color_map),
        ("metallic-roughness", &material.metallic_roughness_map),
        ("normal", &material.normal_map),
        ("occlusion", &material.occlusion_map),
        ("emissive", &material.emissive_map),
    ];
    maps.into_iter().filter_map(|(map, texture)| {
        let TextureMap { image, uv_set, .. } = texture.as_ref()?;
        let size = [image.width(), image.height()];
        Some(TextureSummary { material: &material.name, map, size, uv_set: *uv_set })
    })
}

fn light(light: &Light) -> LightSummary<'_> {
    let kind = match light.kind {
        LightKind::Spot { .. } => "spot",
        LightKind::Directional => "directional",
        _ => "point",
    };
    let Light { name, color, intensity, range, .. } = light;
    LightSummary { name, kind, color: color.to_array(), intensity: *intensity, range: *range }
}

/// Leaves out what the model does not have.
impl fmt::Display for Extras<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.skins > 1 {
            writeln!(f, "\n{} skins", self.skins)?;
        }
        if !self.textures.is_empty() {
            writeln!(f, "\n{} textures", self.textures.len())?;
        }
        for TextureSummary { material, map, size: [width, height], uv_set } in &self.textures {
            writeln!(f, "  {material:?}: {map}, {width}x{height}, UV set {uv_set}")?;
        }
        if !self.lights.is_empty() {
            writeln!(f, "\n{} lights", self.lights.len())?;
        }
        for LightSummary { name, kind, color, intensity, range } in &self.lights {
            let range = range.map(|range| format!(", range {range}")).unwrap_or_default();
            writeln!(f, "  {name:?}: {kind}, colour {color:?}, intensity {intensity}{range}")?;
        }
        if self.scenes.len() > 1 {
            writeln!(f, "\n{} scenes", self.scenes.len())?;
            for (index, name) in self.scenes.iter().enumerate() {
                let mark = if self.scene == Some(index) { " (this one)" } else { "" };
                writeln!(f, "  {index}: {name:?}{mark}")?;
            }
        }
        if !self.extensions.is_empty() {
            writeln!(f, "\nextensions: {}", self.extensions.join(", "))?;
        }
        Ok(())
    }
}
