//! The engine's materials, for geometry that a module draws itself.

use super::{
    material::MaterialUploader,
    pipelines::{Features, MeshPass, with_fragment_stage},
};
use crate::RenderError;
use bunraku_assets::Model;
use bunraku_gpu::{BindGroup, RasterDesc, vk};
use bunraku_graph::FrameGraph;
use bunraku_shaders::{Shader, render::STANDARD_MATERIAL};

/// The material of one part of a model, on the device, for a vertex shader of the caller's own.
///
/// That shader defines `VERTEX_STAGE`, includes `<bunraku/material/interface.glsl>`, and writes the
/// varyings there. The engine's fragment stage then shades the part as it does any model. It takes no
/// decals.
#[derive(Clone, Debug, PartialEq)]
pub struct PartMaterial {
    group: BindGroup,
    features: Features,
}

impl PartMaterial {
    /// The descriptor set that [`Self::group`] is bound as.
    pub const SET: u32 = 2;

    /// Uploads a model's materials and textures. Gives one for each of its parts.
    pub fn upload(
        graph: &mut FrameGraph,
        model: &Model,
        anisotropy: u32,
    ) -> Result<Vec<Self>, RenderError> {
        let mut uploader = MaterialUploader::new(graph, anisotropy);
        let materials = model.materials().iter().map(|it| uploader.upload(model.name(), it));
        let materials = materials.collect::<Result<Vec<_>, _>>()?;
        let parts = model.parts().iter().map(|part| Self {
            group: materials[part.material].group.clone(),
            features: materials[part.material].features_on(&model.meshes()[part.mesh])
                | Features::REFUSES_DECALS,
        });
        Ok(parts.collect())
    }

    /// Multiplies the base colour by `vertex_color`, even if the mesh has no colours.
    #[must_use]
    pub fn with_vertex_colors(mut self) -> Self {
        self.features |= Features::VERTEX_COLORS;
        self
    }

    /// Its factors and maps.
    pub fn group(&self) -> &BindGroup {
        &self.group
    }

    /// Whether its colour belongs at [`RenderPoint::Transparent`](crate::RenderPoint::Transparent).
    pub fn is_blended(&self) -> bool {
        self.features.contains(Features::ALPHA_BLEND)
    }

    /// A pipeline that lacks only its vertex streams. `constants` get the `constant_id`s from 2 on.
    pub fn pipeline(&self, vertex: Shader, pass: MeshPass, constants: &[u32]) -> RasterDesc {
        let features =
            if pass == MeshPass::Color { self.features } else { self.features.for_depth() };
        let is_double_sided = self.features.contains(Features::DOUBLE_SIDED);
        let desc = RasterDesc::new(vertex)
            .specialization(&[&[0, features.bits()], constants].concat())
            .cull(if is_double_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK });
        with_fragment_stage(desc, &STANDARD_MATERIAL, features, pass)
    }
}
