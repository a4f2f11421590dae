//! Materials and their textures on the device.

use super::pipelines::Features;
use crate::{RenderError, layout::shader_struct};
use bunraku_assets::{AlphaMode, Image, Material, Mesh, Sampling, TextureMap, Wrap};
use bunraku_gpu::{self as gpu, BindGroup, ImageDesc, SamplerDesc, vk};
use bunraku_graph::FrameGraph;
use glam::{Affine2, Vec3, Vec4};
use std::{collections::HashMap, sync::Arc};

/// The alpha from which a blended surface casts a shadow.
const BLENDED_SHADOW_CUTOFF: f32 = 0.5;

/// Each map's name in the shader, the switch that turns it on, and whether it holds sRGB colour.
const MAPS: [(&str, Features, bool); 5] = [
    ("base_color_map", Features::BASE_COLOR_MAP, true),
    ("metallic_roughness_map", Features::METALLIC_ROUGHNESS_MAP, false),
    ("normal_map", Features::NORMAL_MAP, false),
    ("occlusion_map", Features::OCCLUSION_MAP, false),
    ("emissive_map", Features::EMISSIVE_MAP, true),
];

shader_struct! {
    struct Factors as "Material" in bunraku_shaders::render::STANDARD_MATERIAL.color()[1], tested by factors_match {
        base_color: Vec4,
        emissive: Vec3,
        alpha_cutoff: f32,
        metallic: f32,
        roughness: f32,
        normal_scale: f32,
        occlusion_strength: f32,
        placements: [[Vec4; 2]; 5],
    }
}

pub(crate) struct GpuMaterial {
    pub(crate) group: BindGroup,
    pub(crate) features: Features,
}

impl GpuMaterial {
    /// Its switches, with those that follow from what `mesh` has.
    pub(crate) fn features_on(&self, mesh: &Mesh) -> Features {
        let mut features = self.features;
        features.set(Features::VERTEX_COLORS, !mesh.colors().is_empty());
        features.set(Features::FLAT_SHADED, mesh.is_flat_shaded());
        if mesh.tangents().is_empty() {
            features.remove(Features::NORMAL_MAP);
        }
        features
    }
}

/// Uploads the materials of one model, and each image that they share once.
pub(crate) struct MaterialUploader<'a> {
    graph: &'a mut FrameGraph,
    anisotropy: u32,
    /// By the image's address and whether it is sRGB. `None` is the stand-in for an absent map.
    images: HashMap<Option<(*const Image, bool)>, gpu::Image>,
}

impl<'a> MaterialUploader<'a> {
    pub(crate) fn new(graph: &'a mut FrameGraph, anisotropy: u32) -> Self {
        Self { graph, anisotropy, images: HashMap::new() }
    }

    pub(crate) fn upload(
        &mut self,
        model: &str,
        material: &Material,
    ) -> Result<GpuMaterial, RenderError> {
        let name = format!("{model}, material {:?}", material.name);
        let factors = self.graph.device().buffer(&name, size_of::<Factors>() as u64)?;
        self.graph.write_buffer(&factors, 0, bytemuck::bytes_of(&factors_of(material)));

        let device = self.graph.device().clone();
        let mut group = device.bind_group(&name).buffer("material", &factors);
        for ((binding, _, is_srgb), map) in MAPS.into_iter().zip(maps_of(material)) {
            let image = self.image(&format!("{name}, {binding}"), map, is_srgb)?;
            let sampling = map.map(|map| map.sampling).unwrap_or_default();
            group = group.texture(binding, &image, sampler(sampling, self.anisotropy));
        }
        Ok(GpuMaterial { group: group.build(), features: features_of(material) })
    }

    fn image(
        &mut self,
        name: &str,
        map: Option<&TextureMap>,
        is_srgb: bool,
    ) -> Result<gpu::Image, RenderError> {
        let key = map.map(|map| (Arc::as_ptr(&map.image), is_srgb));
        if let Some(image) = self.images.get(&key) {
            return Ok(image.clone());
        }
        let (size, pixels) = match map {
            Some(map) => ([map.image.width(), map.image.height()], map.image.pixels()),
            None => ([1, 1], &[255; 4][..]),
        };
        RenderError::check_limit(
            || format!("{name}, in pixels a side,"),
            size[0].max(size[1]).into(),
            self.graph.device().info().max_image_size.into(),
            "scale the image down",
        )?;
        let format = if is_srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
        let image = self.graph.device().image(name, ImageDesc::new(format, size).full_mips())?;
        self.graph.write_image(&image, 0, 0, pixels);
        self.graph.generate_mips(&image);
        self.images.insert(key, image.clone());
        Ok(image)
    }
}

pub(super) fn maps_of(material: &Material) -> [Option<&TextureMap>; 5] {
    [
        &material.base_color_map,
        &material.metallic_roughness_map,
        &material.normal_map,
        &material.occlusion_map,
        &material.emissive_map,
    ]
    .map(Option::as_ref)
}

pub(super) fn factors_of(material: &Material) -> impl bytemuck::Pod + use<> {
    let placement = |map: &TextureMap| {
        let rows = map.transform.matrix2.transpose();
        let offset = map.transform.translation;
        [
            rows.x_axis.extend(offset.x).extend(map.uv_set as f32),
            rows.y_axis.extend(offset.y).extend(0.0),
        ]
    };
    Factors {
        base_color: material.base_color,
        emissive: material.emissive,
        alpha_cutoff: match material.alpha_mode {
            AlphaMode::Mask { cutoff } => cutoff,
            _ => BLENDED_SHADOW_CUTOFF,
        },
        metallic: material.metallic,
        roughness: material.roughness,
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        placements: maps_of(material).map(|map| map.map(placement).unwrap_or_default()),
    }
}

pub(super) fn features_of(material: &Material) -> Features {
    let mut features = Features::empty();
    for ((_, feature, _), map) in MAPS.into_iter().zip(maps_of(material)) {
        features.set(feature, map.is_some());
        if map.is_some_and(|map| map.uv_set != 0 || map.transform != Affine2::IDENTITY) {
            features |= Features::UV_TRANSFORMS;
        }
    }
    features.set(Features::ALPHA_MASK, matches!(material.alpha_mode, AlphaMode::Mask { .. }));
    features.set(Features::ALPHA_BLEND, material.alpha_mode == AlphaMode::Blend);
    features.set(Features::UNLIT, material.unlit);
    features.set(Features::DOUBLE_SIDED, material.double_sided);
    features
}

fn sampler(sampling: Sampling, anisotropy: u32) -> SamplerDesc {
    let filter = |nearest| if nearest { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
    let wrap = sampling.wrap.map(|wrap| match wrap {
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        _ => vk::SamplerAddressMode::REPEAT,
    });
    // Some drivers blur a nearest filter once it is anisotropic.
    let is_crisp = sampling.nearest_mag || sampling.nearest_min;
    SamplerDesc::LINEAR_REPEAT
        .filters(filter(sampling.nearest_mag), filter(sampling.nearest_min))
        .wrap(wrap)
        .anisotropy(if is_crisp { 1 } else { anisotropy })
}
