//! Giving a model the clips of another.

use super::{Model, Part};
use crate::error::{AssetError, AssetErrorKind};
use crate::limits;
use bunraku_anim::humanoid::Humanoid;
use bunraku_anim::retarget::{MAX_SECONDS, RetargetError, Retargeter, Rig, SameRig};
use bunraku_anim::{Binding, Clip, Pose};
use glam::Vec3;
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::Path;

/// The most joints times seconds that one call makes keys for: 20 minutes on 400 joints.
const JOINT_SECONDS: usize = 400 * MAX_SECONDS as usize;

impl Model {
    /// Adds all clips of `source`. They are copied by joint name where the two models have one rig,
    /// and else retargeted between the two as humanoids.
    ///
    /// The new clips come first, in their order, so that names and indices mean what they do in
    /// `source`. The model's own follow, but for those whose names are now taken.
    ///
    /// # Errors
    /// If `source` has no clips, or the rigs differ and one is not a humanoid of a built-in scheme.
    pub fn with_clips_from(self, source: &Model) -> Result<Self, AssetError> {
        let clips = self.clips_from(source, &source.clips)?;
        Ok(self.with_clips(clips).noting_loan(source, None))
    }

    /// As [`with_clips_from`](Self::with_clips_from), for one clip, which gets the index 0.
    pub fn with_clip_from(self, source: &Model, name_or_index: &str) -> Result<Self, AssetError> {
        let index = source.clip_index(name_or_index)?;
        let clips = self.clips_from(source, &source.clips[index..=index])?;
        Ok(self.with_clips(clips).noting_loan(source, Some(name_or_index)))
    }

    /// Puts clips that were built for this skeleton first, and drops older ones of the same names.
    ///
    /// # Panics
    /// If a clip is of a skeleton with another number of joints or morph weights.
    #[must_use]
    pub fn with_clips(mut self, clips: impl IntoIterator<Item = Clip>) -> Self {
        let mut clips: Vec<Clip> = clips.into_iter().collect();
        let mut pose = Pose::rest(&self.skeleton);
        let expected = (self.skeleton.joint_count(), self.skeleton.morph_weight_count());
        for clip in &clips {
            clip.sample(0.0, &mut pose);
            let found = (pose.joint_count(), pose.morph_weights().len());
            assert_eq!(found, expected, "clip {:?} is of another skeleton", clip.name());
        }
        self.history.note_clips(&clips);
        let names: HashSet<&str> = clips.iter().map(Clip::name).collect();
        self.clips.retain(|clip| !names.contains(clip.name()));
        clips.append(&mut self.clips);
        Self { clips, ..self }
    }

    /// The model as one end of a [`Retargeter`], with its bind pose and the shape of its skin.
    ///
    /// # Errors
    /// As [`Rig::new`], which also panics if the mapping is of another skeleton.
    pub fn rig(&self, humanoid: Humanoid) -> Result<Rig<'_>, RetargetError> {
        let points = self.parts.iter().filter_map(|part| self.skin_points(part)).flatten();
        Ok(Rig::new(&self.skeleton, humanoid)?.with_bind_pose(&self.skin).with_shape(points))
    }

    /// A skinned part's vertices, each in the space of the joint that moves it most.
    pub(super) fn skin_points(&self, part: &Part) -> Option<impl Iterator<Item = (usize, Vec3)>> {
        let Binding::Skinned { first_slot } = part.binding else { return None };
        let mesh = &self.meshes[part.mesh];
        let influences = mesh.influences()?;
        Some(mesh.positions().iter().enumerate().filter_map(move |(vertex, position)| {
            let heaviest = influences.vertex(vertex).iter().max_by_key(|it| it.weight)?;
            let slot = self.skin.slots().get(first_slot + usize::from(heaviest.slot))?;
            Some((slot.joint, slot.inverse_bind.transform_point3(*position)))
        }))
    }

    fn clips_from(&self, source: &Model, clips: &[Clip]) -> Result<Vec<Clip>, AssetError> {
        self.check_size_of(clips).map_err(|error| error.in_file(source.origin()))?;
        let moved: Vec<_> = match SameRig::find(&source.skeleton, &source.clips, &self.skeleton) {
            Some(rig) => clips.par_iter().map(|clip| rig.clip(clip)).collect(),
            None => {
                let from = source.rig_for(self)?;
                let retargeter = Retargeter::new(from, self.rig_for(source)?);
                clips.par_iter().map(|clip| retargeter.clip(clip)).collect()
            }
        };
        moved.into_iter().collect::<Result<_, _>>().map_err(|error| source.refusal("", &error))
    }

    fn check_size_of(&self, clips: &[Clip]) -> Result<(), AssetError> {
        if clips.is_empty() {
            let (problem, repair) = ("it has no clips to give", "name a file that has some");
            return Err(AssetError::new(AssetErrorKind::UnknownName, problem, repair));
        }
        let joints = self.skeleton.joint_count();
        let seconds: f32 = clips.iter().map(Clip::duration).sum();
        limits::check(joints * clips.len(), limits::CLIP_JOINTS, "joints times clips")?;
        limits::check((joints as f32 * seconds) as usize, JOINT_SECONDS, "joints times seconds")
    }

    fn rig_for(&self, other: &Model) -> Result<Rig<'_>, AssetError> {
        let context = format!("the rig is not that of {}, and ", other.origin().display());
        self.rig(Humanoid::detect(&self.skeleton)).map_err(|error| self.refusal(&context, &error))
    }

    fn refusal(&self, context: &str, error: &RetargetError) -> AssetError {
        let kind = match error {
            RetargetError::TooLong { .. } => AssetErrorKind::TooLarge,
            RetargetError::NoScheme | RetargetError::Incomplete { .. } => {
                AssetErrorKind::Unsupported
            }
            _ => AssetErrorKind::Invalid,
        };
        let text = error.to_string();
        let (problem, repair) = text.rsplit_once("; ").unwrap_or((&text, "repair the clip"));
        AssetError::new(kind, format!("{context}{problem}"), repair).in_file(self.origin())
    }

    pub(super) fn origin(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new(&self.name))
    }
}
