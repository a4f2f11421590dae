//! A model's clips and meshes, in the form that crowds draw.

mod ball;
mod bones;
mod fit;
mod impostors;
mod influences;
mod ladder;
mod meshes;
mod paint;
mod pictures;
mod pieces;
mod poses;
mod rate;
mod skirt;
mod surface;

pub(crate) use bones::{BONE_TEXTURE_WIDTH, BoneLayout};
pub(crate) use meshes::{Attributes, MESH_LEVELS};

use crate::{CrowdError, recipe::Recipe};
use bones::Bones;
use bunraku::{math::Vec3, zones::zone};
use bytemuck::{Pod, Zeroable};
use impostors::Impostors;
use meshes::Meshes;
use poses::Subject;

const MIB: usize = 1 << 20;

pub(crate) struct Bake {
    /// The model's diagonal.
    pub(crate) size: f32,
    pub(crate) brightest_glow: f32,
    pub(crate) clips: Vec<ClipRow>,
    pub(crate) bones: Bones,
    pub(crate) meshes: Meshes,
    pub(crate) impostors: Impostors,
}

/// A `Clip` of `crowd.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct ClipRow {
    center: Vec3,
    first_bone_frame: u32,
    extent: Vec3,
    bone_intervals: u32,
    first_piece_frame: u32,
    piece_intervals: u32,
    has_dual_quaternions: u32,
    padding: u32,
}

impl Bake {
    pub(crate) fn new(recipe: &Recipe) -> Result<Self, CrowdError> {
        let _zone = zone("bake a crowd");
        let subject = Subject::new(recipe)?;
        let mut clips = vec![ClipRow::default(); subject.clip_count()];
        Ok(Self {
            size: subject.size,
            brightest_glow: paint::brightest_glow(&recipe.model),
            bones: Bones::new(&subject, &mut clips)?,
            meshes: Meshes::new(&subject),
            impostors: Impostors::new(&subject, &mut clips)?,
            clips,
        })
    }
}

/// One of the tables that a bake fills.
struct Limit {
    what: &'static str,
    mib: usize,
    repair: &'static str,
}

impl Limit {
    fn check(&self, subject: &Subject<'_>, bytes: usize) -> Result<(), CrowdError> {
        if bytes <= self.mib * MIB {
            return Ok(());
        }
        let Self { what, mib: limit, repair } = *self;
        Err(CrowdError::Full { model: subject.model.name().to_owned(), what, limit, repair })
    }
}
