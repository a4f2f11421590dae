//! One placed and posed model.

use super::{model::GpuModel, pipelines::ShadersId};
use crate::{camera::split, layout::shader_struct};
use bunraku_anim::Palette;
use bunraku_assets::Model;
use bunraku_shaders::MaterialShaders;
use glam::{DAffine3, DVec3, Vec3, Vec4};
use std::{ops::Range, sync::Arc};

/// An offset that points nowhere.
pub(crate) const ABSENT: u32 = u32::MAX;

shader_struct! {
    struct InstanceData as "Instance" in bunraku_shaders::render::CULL_COMP, tested by instance_matches {
        transform: [Vec4; 3],
        translation_low: Vec3,
        pose_version: u32,
        bounds_center: Vec3,
        matrices: u32,
        bounds_extent: Vec3,
        dual_quaternions: u32,
        parameters: [Vec4; 2],
        morph_weights: u32,
        blends_methods: u32,
        margin: f32,
        shadow_and_mark: u32,
    }
}

pub(crate) struct Instance {
    pub(crate) model: Arc<Model>,
    /// Its place among the scene's models.
    pub(crate) model_index: usize,
    pub(crate) data: InstanceData,
    /// Whether `data` differs from the device's copy.
    pub(crate) is_changed: bool,
    pub(crate) transform: DAffine3,
    pub(crate) hidden_parts: Vec<usize>,
    pub(crate) takes_decals: bool,
    pub(crate) hooks: Option<MaterialShaders>,
    pub(crate) shaders: ShadersId,
    /// Its vectors in the palette buffer.
    pub(crate) palette: Range<u32>,
    /// One for each part.
    pub(crate) leases: Range<u32>,
    is_mirrored: bool,
    /// For each part, whether the pose mirrors it.
    mirrored_parts: Vec<bool>,
    /// The middle of each part in model space, kept only for a model that has blended parts.
    part_centers: Vec<Vec3>,
}

impl Instance {
    pub(crate) fn new(model: &Arc<Model>, model_index: usize, leases: Range<u32>) -> Self {
        Self {
            model: Arc::clone(model),
            model_index,
            data: InstanceData {
                transform: [Vec4::X, Vec4::Y, Vec4::Z],
                shadow_and_mark: 1,
                ..Default::default()
            },
            is_changed: true,
            transform: DAffine3::IDENTITY,
            hidden_parts: Vec::new(),
            takes_decals: true,
            hooks: None,
            shaders: ShadersId::STANDARD,
            palette: 0..0,
            leases,
            is_mirrored: false,
            mirrored_parts: vec![false; model.parts().len()],
            part_centers: Vec::new(),
        }
    }

    /// Returns whether the winding of its triangles changed.
    pub(crate) fn place(&mut self, transform: &DAffine3) -> bool {
        let (high, low) = split(transform.translation);
        let rows = transform.matrix3.as_mat3().transpose();
        self.data.transform = std::array::from_fn(|row| rows.col(row).extend(high[row]));
        self.data.translation_low = low;
        self.transform = *transform;
        self.is_changed = true;
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        std::mem::replace(&mut self.is_mirrored, is_mirrored) != is_mirrored
    }

    /// Notes where a new pose puts the parts. Returns whether the winding of any changed.
    pub(crate) fn follow_pose(&mut self, model: &GpuModel, palette: &Palette) -> bool {
        let mut has_flipped = false;
        for (part, was_mirrored) in model.parts.iter().zip(&mut self.mirrored_parts) {
            let [x, y, z] = palette.matrices()[part.anchor_slot as usize].map(Vec4::truncate);
            let is_mirrored = x.dot(y.cross(z)) < 0.0;
            has_flipped |= std::mem::replace(was_mirrored, is_mirrored) != is_mirrored;
        }
        if model.has_blended_parts {
            let centers = self.model.parts().iter().zip(&model.parts).map(|(part, placed)| {
                let center = self.model.meshes()[part.mesh].bounds().center();
                palette.matrix(placed.anchor_slot as usize).transform_point3(center)
            });
            self.part_centers.clear();
            self.part_centers.extend(centers);
        }
        has_flipped
    }

    pub(crate) fn is_marked(&self) -> bool {
        self.data.shadow_and_mark > 1
    }

    pub(crate) fn has_pose(&self) -> bool {
        !self.palette.is_empty()
    }

    pub(crate) fn is_part_mirrored(&self, part: usize) -> bool {
        self.is_mirrored != self.mirrored_parts[part]
    }

    /// The world position of a blended part.
    pub(crate) fn part_center(&self, part: usize) -> DVec3 {
        self.transform.transform_point3(self.part_centers[part].as_dvec3())
    }
}
