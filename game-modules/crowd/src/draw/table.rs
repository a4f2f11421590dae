//! The uniform block that all of a crowd's drawing passes read.

use super::{CrowdDetailSettings, lists::CHUNK, resident::Resident};
use crate::{
    bake::{BoneLayout, MESH_LEVELS},
    coat::Coat,
    frame::CrowdFrame,
};
use bunraku::{Settings, render::MeshSettings};
use bytemuck::{Pod, Zeroable};

/// Members larger than this share of the picture's height are drawn first, to hide others.
const NEAR_SHARE: f32 = 0.25;
/// The shadow filter blurs, so a caster may stray this many texels for each pixel of a mesh.
const SHADOW_TEXELS: f32 = 2.0;

/// `Crowd` of `crowd.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Table {
    bones: BoneLayout,
    coat: Coat,
    level_errors: [f32; 8],
    size: f32,
    reach: f32,
    piece_count: u32,
    tinted_parts: u32,
    member_count: u32,
    pub(super) chunk_count: u32,
    pub(super) view_count: u32,
    group_count: u32,
    clock_step: u32,
    clock_lag: f32,
    mesh_error: f32,
    shadow_error: f32,
    impostor_size: f32,
    shadow_impostor_size: f32,
    speck_size: f32,
    shadow_speck_size: f32,
    near_share: f32,
    tests_occlusion: u32,
    may_reverse: u32,
    padding: u32,
}

impl Table {
    /// The canvas knows only the sun's parallel rays, so spot lights see meshes alone. The blended
    /// poses stay the camera's.
    pub(super) fn for_spots(mut self) -> Self {
        self.bones.blend_count = 0;
        Self { shadow_impostor_size: 0.0, shadow_speck_size: 0.0, ..self }
    }

    pub(super) fn new(
        crowd: &CrowdFrame,
        resident: &Resident,
        cascades: usize,
        settings: &Settings,
    ) -> Self {
        let (bake, detail) = (&crowd.bake, settings.get::<CrowdDetailSettings>());
        let lod_error = settings.get::<MeshSettings>().lod_error;
        let with_levels = |size: f32| if lod_error > 0.0 { size } else { 0.0 };
        let mut level_errors = [0.0; 8];
        level_errors[..MESH_LEVELS].copy_from_slice(&bake.meshes.errors);
        Self {
            bones: bake.bones.layout,
            coat: crowd.recipe.coat,
            level_errors,
            size: bake.size,
            reach: bake.impostors.reach,
            piece_count: bake.impostors.piece_count as u32,
            tinted_parts: crowd.recipe.tinted_parts,
            member_count: crowd.count,
            chunk_count: crowd.count.div_ceil(CHUNK),
            view_count: 1 + if crowd.recipe.casts_shadows { cascades as u32 } else { 0 },
            group_count: resident.groups.len() as u32,
            clock_step: crowd.step,
            clock_lag: crowd.lag,
            mesh_error: lod_error * detail.mesh_error,
            shadow_error: lod_error.min(1.0) * detail.mesh_error * SHADOW_TEXELS,
            impostor_size: with_levels(detail.impostor_size),
            shadow_impostor_size: with_levels(detail.shadow_impostor_size),
            speck_size: with_levels(detail.speck_size),
            shadow_speck_size: with_levels(detail.shadow_speck_size),
            near_share: NEAR_SHARE,
            tests_occlusion: detail.occlusion.into(),
            may_reverse: resident.groups.iter().all(|it| !it.material.is_blended()).into(),
            padding: 0,
        }
    }
}
