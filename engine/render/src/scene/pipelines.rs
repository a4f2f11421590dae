//! The pipelines that draw meshes, one set for each combination that a loaded model needs.

use super::geometry::Attributes;
use crate::{COLOR_FORMAT, DEPTH_FORMAT, MARK_FORMAT, RenderError, SHADOW_FORMAT};
use bunraku_gpu::{Blend, Device, RasterDesc, RasterPipeline, vk};
use bunraku_shaders::{MaterialShaders, Shader, render::STANDARD_MATERIAL};
use std::{collections::HashMap, mem::offset_of};

/// The size of a `DrawRecord` in `cull/types.glsl`.
pub(crate) const DRAW_RECORD_BYTES: u32 = 64;

bitflags::bitflags! {
    /// The switches of `material/interface.glsl`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
    pub(crate) struct Features: u32 {
        const BASE_COLOR_MAP = 1;
        const METALLIC_ROUGHNESS_MAP = 2;
        const NORMAL_MAP = 4;
        const OCCLUSION_MAP = 8;
        const EMISSIVE_MAP = 16;
        const UV_TRANSFORMS = 32;
        const VERTEX_COLORS = 64;
        const FLAT_SHADED = 128;
        const ALPHA_MASK = 256;
        const ALPHA_BLEND = 512;
        const UNLIT = 1024;
        const DOUBLE_SIDED = 2048;
        const REFUSES_DECALS = 4096;
    }
}

impl Features {
    /// Whether anything can show through the material.
    pub(crate) fn has_holes(self) -> bool {
        self.intersects(Self::ALPHA_MASK | Self::ALPHA_BLEND)
    }

    /// The switches that matter to depth alone, where blending counts as a mask.
    pub(crate) fn for_depth(self) -> Self {
        let alpha = Self::BASE_COLOR_MAP | Self::UV_TRANSFORMS | Self::VERTEX_COLORS;
        if self.has_holes() { Self::ALPHA_MASK | (self & alpha) } else { Self::empty() }
    }
}

/// Where a vertex shader gets posed vertices.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Rigid = 0,
    Pool = 1,
    VertexSkinning = 2,
}

/// A pass that draws meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MeshPass {
    /// Into a shadow cascade.
    Shadow,
    /// Into the depth image alone.
    Depth,
    /// Into the colour and depth images.
    Color,
    /// Into the [`Marks`](crate::Marks). The vertex stage defines `WRITES_MARK` and writes `mark`.
    Marks,
}

impl MeshPass {
    fn stages(self, shaders: &MaterialShaders) -> [Shader; 2] {
        match self {
            Self::Shadow | Self::Depth => shaders.depth(),
            Self::Color => shaders.color(),
            Self::Marks => shaders.marks(),
        }
    }
}

/// Stands for a material's shaders.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ShadersId(usize);

impl ShadersId {
    pub(crate) const STANDARD: Self = Self(0);
}

/// One pipeline for each [`MeshPass`].
#[derive(Clone)]
pub(crate) struct PassPipelines([RasterPipeline; 4]);

impl PassPipelines {
    pub(crate) fn of(&self, pass: MeshPass) -> &RasterPipeline {
        &self.0[pass as usize]
    }
}

pub(crate) struct Pipelines {
    device: Device,
    /// Until this is set, nothing draws marks, and the depth pipeline fills their place.
    pub(crate) builds_marks: bool,
    shaders: Vec<MaterialShaders>,
    built: HashMap<(ShadersId, Features, Source, MeshPass), RasterPipeline>,
}

impl Pipelines {
    pub(crate) fn new(device: &Device) -> Self {
        Self {
            device: device.clone(),
            builds_marks: false,
            shaders: vec![STANDARD_MATERIAL],
            built: HashMap::new(),
        }
    }

    pub(crate) fn shaders_id(&mut self, shaders: Option<MaterialShaders>) -> ShadersId {
        let Some(shaders) = shaders else { return ShadersId::STANDARD };
        ShadersId(self.shaders.iter().position(|known| *known == shaders).unwrap_or_else(|| {
            self.shaders.push(shaders);
            self.shaders.len() - 1
        }))
    }

    /// Builds those that are not there yet.
    pub(crate) fn get(
        &mut self,
        shaders: ShadersId,
        features: Features,
        source: Source,
    ) -> Result<PassPipelines, RenderError> {
        let marks = if self.builds_marks { MeshPass::Marks } else { MeshPass::Depth };
        let mut pipeline = |pass, features| -> Result<_, RenderError> {
            let key = (shaders, features, source, pass);
            if let Some(pipeline) = self.built.get(&key) {
                return Ok(pipeline.clone());
            }
            let shaders = &self.shaders[shaders.0];
            let desc = describe(shaders, features, source, pass);
            let pipeline = self.device.raster_pipeline(shaders.color()[0].name(), &desc)?;
            self.built.insert(key, pipeline.clone());
            Ok(pipeline)
        };
        Ok(PassPipelines([
            pipeline(MeshPass::Shadow, features.for_depth())?,
            pipeline(MeshPass::Depth, features.for_depth())?,
            pipeline(MeshPass::Color, features)?,
            pipeline(marks, features.for_depth())?,
        ]))
    }
}

fn describe(
    shaders: &MaterialShaders,
    features: Features,
    source: Source,
    pass: MeshPass,
) -> RasterDesc {
    let [vertex, _] = pass.stages(shaders);
    let desc = with_vertex_input(RasterDesc::new(vertex))
        .specialization(&[source as u32, features.bits()]);
    with_fragment_stage(desc, shaders, features, pass)
}

/// Adds all that follows the vertex stage.
pub(crate) fn with_fragment_stage(
    mut desc: RasterDesc,
    shaders: &MaterialShaders,
    features: Features,
    pass: MeshPass,
) -> RasterDesc {
    let [_, fragment] = pass.stages(shaders);
    let has_color = matches!(pass, MeshPass::Color | MeshPass::Marks);
    if has_color || shaders.discards() || features.contains(Features::ALPHA_MASK) {
        desc = desc.fragment(fragment);
    } else {
        desc = desc.spare_fragment(fragment);
    }
    let nearer = vk::CompareOp::GREATER_OR_EQUAL;
    match pass {
        MeshPass::Shadow => desc.depth(SHADOW_FORMAT, nearer, true).depth_clamp(),
        MeshPass::Depth => desc.depth(DEPTH_FORMAT, nearer, true),
        MeshPass::Marks => {
            desc.color(MARK_FORMAT, Blend::Replace).depth(DEPTH_FORMAT, nearer, true)
        }
        MeshPass::Color if features.contains(Features::ALPHA_BLEND) => {
            desc.color(COLOR_FORMAT, Blend::Premultiplied).depth(DEPTH_FORMAT, nearer, false)
        }
        MeshPass::Color => {
            desc.color(COLOR_FORMAT, Blend::Replace).depth(DEPTH_FORMAT, nearer, true)
        }
    }
}

fn with_vertex_input(desc: RasterDesc) -> RasterDesc {
    let floats = vk::Format::R32G32B32A32_SFLOAT;
    let attributes = [
        (1, vk::Format::R32G32_UINT, offset_of!(Attributes, directions) as u32),
        (2, floats, offset_of!(Attributes, uvs) as u32),
        (3, vk::Format::R16G16B16A16_SFLOAT, offset_of!(Attributes, color) as u32),
    ];
    let record =
        [(4, floats, 0), (5, floats, 16), (6, floats, 32), (7, vk::Format::R32G32B32A32_UINT, 48)];
    desc.vertex_stream(12, &[(0, vk::Format::R32G32B32_SFLOAT, 0)])
        .vertex_stream(size_of::<Attributes>() as u32, &attributes)
        .instance_stream(DRAW_RECORD_BYTES, &record)
}
