//! A crowd's bake on the device, and the pipelines that draw its materials.

use super::canvas::Finish;
use crate::{
    bake::{Attributes, BONE_TEXTURE_WIDTH, Bake, MESH_LEVELS},
    recipe::Recipe,
    shaders,
};
use bunraku::{
    Result,
    anim::SkinningMethod,
    gpu::{
        BindGroup, Buffer, ComputePipeline, Device, Image, ImageDesc, RasterPipeline, SamplerDesc,
        vk,
    },
    graph::FrameGraph,
    render::{MeshPass, PartMaterial},
};
use bytemuck::Pod;
use std::mem::offset_of;

/// The descriptor set of [`Resident::tables`].
pub(super) const TABLES_SET: u32 = 3;

pub(super) struct Resident {
    pub(super) tables: BindGroup,
    pub(super) bones: Image,
    pub(super) attributes: Buffer,
    pub(super) indices: Buffer,
    pub(super) groups: Vec<Group>,
    pub(super) blend: ComputePipeline,
    pub(super) blend_count: u32,
    pub(super) piece_count: u32,
    pub(super) finish: Finish,
}

/// The parts that have one material. Each of their levels is one draw.
pub(super) struct Group {
    pub(super) material: PartMaterial,
    pub(super) color: RasterPipeline,
    pub(super) shadow: RasterPipeline,
    /// For each level, the first index and the number of indices.
    pub(super) index_ranges: [[u32; 2]; MESH_LEVELS],
}

impl Resident {
    pub(super) fn upload(
        graph: &mut FrameGraph,
        recipe: &Recipe,
        bake: &Bake,
        anisotropy: u32,
    ) -> Result<Self> {
        let (device, name) = (graph.device().clone(), format!("crowd of {}", recipe.model.name()));
        let materials = PartMaterial::upload(graph, &recipe.model, anisotropy)?;
        let has_duals = u32::from(recipe.skinning != SkinningMethod::Linear);
        let (groups, indices) = group_parts(&device, recipe, bake, &materials, has_duals)?;
        let index_ranges: Vec<_> = groups.iter().map(|group| group.index_ranges).collect();
        let vertices = bake.meshes.vertices.upload(graph, &name)?;
        let tables = device
            .bind_group(&name)
            .texture("vertex_texture", &vertices, SamplerDesc::NEAREST_CLAMP)
            .buffer("clips", &buffer(graph, "crowd clips", &bake.clips)?)
            .buffer("index_ranges", &buffer(graph, "crowd index ranges", &index_ranges)?)
            .buffer("pieces", &buffer(graph, "crowd pieces", &bake.impostors.pieces)?)
            .buffer("piece_frames", &buffer(graph, "crowd piece frames", &bake.impostors.maps)?)
            .buffer("texels", &buffer(graph, "crowd pictures", &bake.impostors.texels)?);
        Ok(Self {
            tables: tables.build(),
            bones: bone_texture(graph, bake)?,
            attributes: buffer(graph, "crowd attributes", &bake.meshes.attributes)?,
            indices: buffer(graph, "crowd indices", &indices)?,
            groups,
            blend: device.compute_pipeline(shaders::BLEND_COMP, &[has_duals])?,
            blend_count: bake.bones.layout.blend_count,
            piece_count: bake.impostors.piece_count as u32,
            finish: Finish { coat: recipe.coat, brightest_glow: bake.brightest_glow },
        })
    }
}

/// `materials` has one for each part. It also gives the indices, in the order of the draws.
fn group_parts(
    device: &Device,
    recipe: &Recipe,
    bake: &Bake,
    materials: &[PartMaterial],
    has_duals: u32,
) -> Result<(Vec<Group>, Vec<u32>)> {
    let (mut groups, mut indices) = (Vec::new(), Vec::<u32>::new());
    for (part, material) in materials.iter().enumerate() {
        if materials[..part].contains(material) {
            continue;
        }
        let index_ranges = bake.meshes.indices.each_ref().map(|parts| {
            let first = indices.len();
            let own = parts.iter().zip(materials).filter(|(_, other)| *other == material);
            indices.extend(own.flat_map(|(indices, _)| indices));
            [first as u32, (indices.len() - first) as u32]
        });
        // The tint comes as a vertex colour.
        let material = material.clone().with_vertex_colors();
        let constants = [has_duals, bake.meshes.has_morphs.into()];
        groups.push(Group {
            color: pipeline(device, recipe, &material, MeshPass::Color, constants)?,
            shadow: pipeline(device, recipe, &material, MeshPass::Shadow, constants)?,
            material,
            index_ranges,
        });
    }
    Ok((groups, indices))
}

fn pipeline(
    device: &Device,
    recipe: &Recipe,
    material: &PartMaterial,
    pass: MeshPass,
    [has_duals, has_morphs]: [u32; 2],
) -> Result<RasterPipeline> {
    let (floats, word) = (vk::Format::R32G32B32A32_SFLOAT, vk::Format::R32_UINT);
    let attributes = [
        (0, floats, offset_of!(Attributes, uvs) as u32),
        (1, floats, offset_of!(Attributes, color) as u32),
        (2, vk::Format::R32G32_UINT, offset_of!(Attributes, part) as u32),
    ];
    let constants = [has_duals, has_morphs, (pass != MeshPass::Color).into()];
    let desc = if pass == MeshPass::Color && !recipe.coat.is_none() {
        let [_, coating] = shaders::TINT_MATERIAL.color();
        material.pipeline(shaders::COATED_MEMBER_VERT, pass, &constants).fragment(coating)
    } else {
        material.pipeline(shaders::MEMBER_VERT, pass, &constants)
    };
    let desc = desc
        .vertex_stream(size_of::<Attributes>() as u32, &attributes)
        .instance_stream(size_of::<u32>() as u32, &[(3, word, 0)]);
    Ok(device.raster_pipeline("crowd members", &desc)?)
}

fn bone_texture(graph: &mut FrameGraph, bake: &Bake) -> Result<Image> {
    let size = [BONE_TEXTURE_WIDTH, bake.bones.texels.len() / BONE_TEXTURE_WIDTH];
    let desc = ImageDesc::new(vk::Format::R32G32B32A32_SFLOAT, size.map(|side| side as u32));
    let image = graph.device().image("crowd bones", desc.usage(vk::ImageUsageFlags::STORAGE))?;
    graph.write_image(&image, 0, 0, bytemuck::cast_slice(&bake.bones.texels));
    Ok(image)
}

/// No buffer can be empty, so one for no items holds a zero.
fn buffer<T: Pod>(graph: &mut FrameGraph, name: &str, items: &[T]) -> Result<Buffer> {
    let zero = [T::zeroed()];
    let bytes: &[u8] = bytemuck::cast_slice(if items.is_empty() { &zero } else { items });
    let buffer = graph.device().buffer(name, bytes.len() as u64)?;
    graph.write_buffer(&buffer, 0, bytes);
    Ok(buffer)
}
