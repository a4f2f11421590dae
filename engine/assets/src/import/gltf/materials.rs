//! Materials, and what each needs of a mesh.

use super::buffers::Buffers;
use super::images::{self, Images};
use super::schema::{self, Document, TextureInfo};
use super::{Warnings, inconsistent, item};
use crate::error::{AssetError, Result};
use crate::{AlphaMode, Image, Material, ModelBuilder, Sampling, TextureMap, Wrap};
use glam::{Affine2, Vec2, Vec3, Vec4};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

const NEAREST: u32 = 9728;
const NEAREST_MIPMAP_NEAREST: u32 = 9984;
const NEAREST_MIPMAP_LINEAR: u32 = 9986;
const REPEAT: u32 = 10497;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// By index in the file; `None` is glTF's default material.
pub(super) struct Materials(BTreeMap<Option<usize>, (Material, Needs)>);

pub(super) struct Needs {
    /// The `TEXCOORD_n` that become the mesh's first and second coordinates.
    pub(super) uv_sets: Vec<u32>,
    pub(super) normal_map_uv_set: Option<u32>,
}

impl Materials {
    pub(super) fn read(
        document: &Document,
        used: &BTreeSet<Option<usize>>,
        buffers: &Buffers,
        model: &Path,
        warnings: &Warnings,
    ) -> Result<Self> {
        let images =
            images::read(document, used_images(document, used)?, buffers, model, warnings)?;
        let placeholder = Arc::new(Image::placeholder());
        let reader = Reader { document, images, placeholder, warnings };
        let default = schema::Material::default();
        let read = |&index: &Option<usize>| {
            let source = index.map_or(&default, |index| &document.materials[index]);
            let place = format!("materials[{}]", index.unwrap_or(0));
            Ok((index, reader.material(source, &place).map_err(|error| error.at(place))?))
        };
        used.iter().map(read).collect::<Result<_>>().map(Self)
    }

    pub(super) fn needs(&self, material: Option<usize>) -> &Needs {
        &self.0[&material].1
    }

    /// Returns each material's index in the model.
    pub(super) fn add_to(self, model: &mut ModelBuilder) -> BTreeMap<Option<usize>, usize> {
        self.0.into_iter().map(|(index, (material, _))| (index, model.material(material))).collect()
    }
}

/// Base colour, metallic-roughness, normal, occlusion and emissive. Unlit needs only the first.
fn textures(material: &schema::Material) -> [Option<&TextureInfo>; 5] {
    let surface = &material.pbr_metallic_roughness;
    let lit = material.extensions.unlit.is_none();
    [
        surface.base_color_texture.as_ref(),
        surface.metallic_roughness_texture.as_ref().filter(|_| lit),
        material.normal_texture.as_ref().filter(|_| lit),
        material.occlusion_texture.as_ref().filter(|_| lit),
        material.emissive_texture.as_ref().filter(|_| lit),
    ]
}

pub(super) fn has_textures(material: &schema::Material) -> bool {
    textures(material).iter().any(Option::is_some)
}

fn used_images(
    document: &Document,
    materials: &BTreeSet<Option<usize>>,
) -> Result<BTreeSet<usize>> {
    let mut images = BTreeSet::new();
    for &index in materials.iter().flatten() {
        for info in textures(&document.materials[index]).into_iter().flatten() {
            let texture = item(&document.textures, "textures", info.index)
                .map_err(|error| error.at(format!("materials[{index}]")))?;
            let Some(image) = texture.image() else { continue };
            item(&document.images, "images", image)
                .map_err(|error| error.at(format!("textures[{}].source", info.index)))?;
            images.insert(image);
        }
    }
    Ok(images)
}

struct Reader<'a> {
    document: &'a Document,
    images: Images,
    placeholder: Arc<Image>,
    warnings: &'a Warnings,
}

impl Reader<'_> {
    fn material(&self, source: &schema::Material, place: &str) -> Result<(Material, Needs)> {
        let infos = textures(source);
        let uv_sets = self.uv_sets(&infos, place);
        let [base_color, metallic_roughness, normal, occlusion, emissive] =
            infos.map(|info| info.map(|info| self.map(info, &uv_sets)).transpose());
        // Checks would make no sense as data: without its map such a property stays neutral.
        let real = |map: &TextureMap| !Arc::ptr_eq(&map.image, &self.placeholder);
        let material = Material {
            base_color_map: base_color?,
            metallic_roughness_map: metallic_roughness?.filter(real),
            normal_map: normal?.filter(real),
            occlusion_map: occlusion?.filter(real),
            emissive_map: emissive?,
            ..factors(source)
        };
        let normal_map_uv_set = material.normal_map.as_ref().map(|map| map.uv_set);
        Ok((material, Needs { uv_sets, normal_map_uv_set }))
    }

    fn uv_sets(&self, infos: &[Option<&TextureInfo>], place: &str) -> Vec<u32> {
        let sets: BTreeSet<u32> = infos.iter().flatten().map(|info| uv_set(info)).collect();
        if sets.len() > 2 {
            self.warnings.add(place, "only two UV sets are kept; maps on others use the first");
        }
        sets.into_iter().take(2).collect()
    }

    fn map(&self, info: &TextureInfo, uv_sets: &[u32]) -> Result<TextureMap> {
        let texture = &self.document.textures[info.index];
        let place = format!("textures[{}]", info.index);
        if texture.image().is_none() {
            self.warnings
                .add(&place, "it has no PNG, JPEG, WebP or KTX2 source (a placeholder stands in)");
        }
        let image = texture.image().and_then(|source| self.images.get(&source));
        let sampler = texture.sampler.map(|index| item(&self.document.samplers, "samplers", index));
        let sampling = sampler.map(|sampler| sampling(sampler?)).transpose();
        let transform = &info.extensions.transform;
        let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
        Ok(TextureMap {
            image: image.unwrap_or(&self.placeholder).clone(),
            uv_set: u32::from(uv_sets.get(1) == Some(&uv_set(info))),
            // The angle is counter-clockwise on the image, whose V points down.
            transform: Affine2::from_scale_angle_translation(
                scale,
                -transform.rotation,
                transform.offset.into(),
            ),
            sampling: sampling.map_err(|error: AssetError| error.at(place))?.unwrap_or_default(),
        })
    }
}

fn factors(source: &schema::Material) -> Material {
    let surface = &source.pbr_metallic_roughness;
    let strength = source.extensions.emissive.emissive_strength.unwrap_or(1.0);
    Material {
        name: source.name.clone(),
        base_color: surface.base_color_factor.map_or(Vec4::ONE, Vec4::from),
        metallic: surface.metallic_factor.unwrap_or(1.0).clamp(0.0, 1.0),
        roughness: surface.roughness_factor.unwrap_or(1.0).clamp(0.0, 1.0),
        emissive: Vec3::from(source.emissive_factor) * strength,
        normal_scale: source.normal_texture.as_ref().and_then(|info| info.scale).unwrap_or(1.0),
        occlusion_strength: source
            .occlusion_texture
            .as_ref()
            .and_then(|i| i.strength)
            .unwrap_or(1.0),
        alpha_mode: match source.alpha_mode {
            schema::AlphaMode::Opaque => AlphaMode::Opaque,
            schema::AlphaMode::Mask => {
                AlphaMode::Mask { cutoff: source.alpha_cutoff.unwrap_or(0.5) }
            }
            schema::AlphaMode::Blend => AlphaMode::Blend,
        },
        double_sided: source.double_sided,
        unlit: source.extensions.unlit.is_some(),
        ..Material::default()
    }
}

fn uv_set(info: &TextureInfo) -> u32 {
    info.extensions.transform.tex_coord.unwrap_or(info.tex_coord)
}

fn sampling(sampler: &schema::Sampler) -> Result<Sampling> {
    let wrap = |mode: Option<u32>| match mode.unwrap_or(REPEAT) {
        REPEAT => Ok(Wrap::Repeat),
        CLAMP_TO_EDGE => Ok(Wrap::Clamp),
        MIRRORED_REPEAT => Ok(Wrap::Mirror),
        other => Err(inconsistent(format!("its sampler's wrap mode {other} does not exist"))),
    };
    Ok(Sampling {
        nearest_mag: sampler.mag_filter == Some(NEAREST),
        nearest_min: matches!(
            sampler.min_filter,
            Some(NEAREST | NEAREST_MIPMAP_NEAREST | NEAREST_MIPMAP_LINEAR)
        ),
        wrap: [wrap(sampler.wrap_s)?, wrap(sampler.wrap_t)?],
    })
}
