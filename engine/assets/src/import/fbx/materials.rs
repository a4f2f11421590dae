//! Lambert, Phong and the exporters' own physical materials, as metallic-roughness ones.

use super::images::{self, Images, Mix};
use super::numbers::{affine, vec4};
use super::{Log, place};
use crate::error::Result;
use crate::{AlphaMode, Image, Material, Sampling, TextureMap, Wrap};
use glam::{Affine2, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use std::sync::Arc;
use ufbx::{MaterialMap, Props, ShaderType, Texture, WrapMode};

/// The highest specular exponent of an MTL file.
const HIGHEST_EXPONENT: f32 = 1000.0;

/// The attributes that a material reads from its meshes.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Needs {
    /// By name; at most two.
    pub(super) uv_sets: Vec<String>,
    /// The set that the normal map lies on.
    pub(super) tangents_from: Option<u32>,
    /// Beside a colour map, vertex colours are mostly masks for some other shader.
    pub(super) colors: bool,
}

/// For faces that have no material.
pub(super) fn plain() -> (Material, Needs) {
    (Material::default(), Needs { colors: true, ..Needs::default() })
}

pub(super) fn read(
    source: &ufbx::Material,
    images: &mut Images,
    log: &mut Log,
) -> Result<(Material, Needs)> {
    let mut material = factors(source);
    let mut maps = Maps { source, images, log, uv_sets: Vec::new() };
    maps.add_colors(&mut material)?;
    maps.add_opacity(&mut material)?;
    maps.add_metallic_roughness(&mut material)?;
    material.normal_map = maps.normal_map()?;
    material.occlusion_map = maps.read(&source.pbr.ambient_occlusion)?;
    let needs = Needs {
        uv_sets: maps.uv_sets,
        tangents_from: material.normal_map.as_ref().map(|map| map.uv_set),
        colors: material.base_color_map.is_none(),
    };
    Ok((material, needs))
}

fn factors(source: &ufbx::Material) -> Material {
    let pbr = &source.pbr;
    let alpha = opacity(source).clamp(0.0, 1.0);
    let base_color = color(&pbr.base_color, 1.0) * number(&pbr.base_factor).unwrap_or(1.0);
    Material {
        name: source.element.name.to_string(),
        base_color: base_color.extend(alpha),
        metallic: number(&pbr.metalness).unwrap_or(0.0).clamp(0.0, 1.0),
        roughness: roughness(source).clamp(0.0, 1.0),
        emissive: color(&pbr.emission_color, 0.0) * number(&pbr.emission_factor).unwrap_or(1.0),
        alpha_mode: if alpha < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
        double_sided: source.features.double_sided.enabled,
        unlit: source.features.unlit.enabled,
        ..Material::default()
    }
}

/// A texture replaces a colour, where a map of ours multiplies it.
fn color(map: &MaterialMap, default: f32) -> Vec3 {
    match (file_texture(map), map.has_value) {
        (Some(_), _) => Vec3::ONE,
        (None, true) => vec4(map.value_vec4).xyz(),
        (None, false) => Vec3::splat(default),
    }
}

fn number(map: &MaterialMap) -> Option<f32> {
    map.has_value.then_some(map.value_vec4.x as f32)
}

fn property(props: &Props, name: &str) -> Option<Vec4> {
    props.find_prop(name).map(|prop| vec4(prop.value_vec4))
}

fn roughness(source: &ufbx::Material) -> f32 {
    let props = &source.element.props;
    match (source.shader_type, property(props, "Ns"), property(props, "Pr")) {
        (ShaderType::FbxLambert, ..) => 1.0,
        (ShaderType::WavefrontMtl, Some(exponent), None) => {
            1.0 - (exponent.x.max(0.0) / HIGHEST_EXPONENT).sqrt()
        }
        _ => number(&source.pbr.roughness).unwrap_or(Material::default().roughness),
    }
}

/// Exporters disagree on what the transparency factor means, so a stated opacity comes first.
fn opacity(source: &ufbx::Material) -> f32 {
    if opacity_map(source).is_some() {
        return 1.0;
    }
    let (props, fbx) = (&source.element.props, &source.fbx);
    let stated = (number(&source.pbr.opacity))
        .or_else(|| Some(property(props, "Opacity")?.x))
        .or_else(|| Some(1.0 - property(props, "Tr")?.x));
    let tint = color(&fbx.transparency_color, 0.0).element_sum() / 3.0;
    stated.unwrap_or(1.0 - tint * number(&fbx.transparency_factor).unwrap_or(0.0))
}

fn opacity_map(source: &ufbx::Material) -> Option<&MaterialMap> {
    let maps =
        [&source.pbr.opacity, &source.fbx.transparency_color, &source.fbx.transparency_factor];
    maps.into_iter().find(|map| file_texture(map).is_some())
}

/// The first image behind a layered or a procedural texture.
fn file_texture(map: &MaterialMap) -> Option<&Texture> {
    map.texture.as_ref().filter(|_| map.texture_enabled)?.file_textures.first().map(|it| &**it)
}

struct Maps<'a, 'scene> {
    source: &'a ufbx::Material,
    images: &'a mut Images<'scene>,
    log: &'a mut Log,
    uv_sets: Vec<String>,
}

impl Maps<'_, '_> {
    fn add_colors(&mut self, material: &mut Material) -> Result<()> {
        let pbr = &self.source.pbr;
        if let Some(texture) = file_texture(&pbr.base_color) {
            let image = self.images.get(texture, self.log)?;
            let image = image.unwrap_or_else(|| self.images.placeholder.clone());
            material.base_color_map = Some(self.lay(texture, image));
        }
        material.emissive_map = self.read(&pbr.emission_color)?;
        if material.emissive_map.is_none() && file_texture(&pbr.emission_color).is_some() {
            material.emissive = Vec3::ZERO;
        }
        Ok(())
    }

    fn add_opacity(&mut self, material: &mut Material) -> Result<()> {
        let map = opacity_map(self.source).map(|map| self.read(map)).transpose()?;
        let Some(opacity) = map.flatten() else { return Ok(()) };
        let color = material.base_color_map.take();
        let image = match &color {
            Some(color) if Arc::ptr_eq(&color.image, &opacity.image) => color.image.clone(),
            _ => {
                let both = [color.as_ref().map(|map| &*map.image), Some(&*opacity.image)];
                self.images.combine(both, Mix::Opacity)?
            }
        };
        if !images::is_opaque(&image) {
            material.alpha_mode = AlphaMode::Mask { cutoff: 0.5 };
        }
        material.base_color_map = Some(TextureMap { image, ..color.unwrap_or(opacity) });
        Ok(())
    }

    fn add_metallic_roughness(&mut self, material: &mut Material) -> Result<()> {
        let pbr = &self.source.pbr;
        // A Phong material's map in the place of roughness holds an exponent of no known range.
        let rough = match self.source.shader_type {
            ShaderType::FbxPhong | ShaderType::Unknown => None,
            _ => self.read(&pbr.roughness)?,
        };
        let gloss = if rough.is_none() { self.read(&pbr.glossiness)? } else { None };
        let mix = if gloss.is_some() { Mix::GlossAndMetal } else { Mix::RoughnessAndMetal };
        let (rough, metal) = (rough.or(gloss), self.read(&pbr.metalness)?);
        let Some(first) = rough.as_ref().or(metal.as_ref()) else { return Ok(()) };
        let both = [&rough, &metal].map(|map| map.as_ref().map(|map| &*map.image));
        let image = self.images.combine(both, mix)?;
        material.metallic_roughness_map = Some(TextureMap { image, ..first.clone() });
        material.roughness = if rough.is_some() { 1.0 } else { material.roughness };
        material.metallic = if metal.is_some() { 1.0 } else { material.metallic };
        Ok(())
    }

    /// Normal maps and height maps are both written as bump maps.
    fn normal_map(&mut self) -> Result<Option<TextureMap>> {
        let map = match self.read(&self.source.pbr.normal_map)? {
            None => self.read(&self.source.fbx.bump)?,
            found => found,
        };
        if map.as_ref().is_some_and(|map| images::is_grey(&map.image)) {
            let text = "its height map is left out; bake it to a normal map";
            self.log.warn(place("material", &self.source.element), text);
            return Ok(None);
        }
        Ok(map)
    }

    fn read(&mut self, map: &MaterialMap) -> Result<Option<TextureMap>> {
        let Some(texture) = file_texture(map) else { return Ok(None) };
        Ok(self.images.get(texture, self.log)?.map(|image| self.lay(texture, image)))
    }

    fn lay(&mut self, texture: &Texture, image: Arc<Image>) -> TextureMap {
        let name = &*texture.uv_set;
        if self.uv_sets.len() < 2 && !self.uv_sets.iter().any(|known| known == name) {
            self.uv_sets.push(name.to_owned());
        }
        let uv_set = self.uv_sets.iter().position(|known| known == name).unwrap_or_else(|| {
            let text = format!("a map on a third UV set, \"{name}\", uses the first");
            self.log.warn(place("material", &self.source.element), text);
            0
        });
        let wrap = [texture.wrap_u, texture.wrap_v].map(|mode| match mode {
            WrapMode::Repeat => Wrap::Repeat,
            WrapMode::Clamp => Wrap::Clamp,
        });
        let sampling = Sampling { wrap, ..Sampling::default() };
        TextureMap { image, uv_set: uv_set as u32, transform: uv_transform(texture), sampling }
    }
}

/// FBX's own transform, or MTL's `-s` and `-o`, for coordinates whose V points down.
fn uv_transform(texture: &Texture) -> Affine2 {
    let matrix = affine(&texture.texture_to_uv);
    let [x, y, offset] =
        [matrix.x_axis, matrix.y_axis, matrix.translation].map(|v| v.xy().as_vec2());
    let option = |name| property(&texture.element.props, name).map(Vec4::xy);
    // An MTL option may leave out its V.
    let scale = option("s").map_or(Vec2::ONE, |s| s.map(|s| if s == 0.0 { 1.0 } else { s }));
    let upright = Affine2::from_cols(x * scale.x, y * scale.y, option("o").unwrap_or(offset));
    let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
    flip * upright * flip
}
