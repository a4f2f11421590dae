//! Where a model came from and what code did to it since, so that it can be made again.

use super::Model;
use crate::{Material, error::AssetError};
use bunraku_anim::{Clip, Compression};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// What went into a model besides its own file.
#[derive(Clone)]
pub(super) struct History {
    /// What [`Model::load`] was given, which may name a scene too.
    pub(super) loaded_as: Option<PathBuf>,
    side_files: Vec<PathBuf>,
    /// The oldest comes first.
    steps: Vec<Step>,
}

/// Something that was done to a model after it was built.
#[derive(Clone)]
pub(super) enum Step {
    /// The names of clips that code made.
    Clips(Vec<String>),
    /// One clip, or all.
    Loan(Source, Option<String>),
    /// With its joint.
    Prop(Source, String),
    /// With its joint. Code made or changed this one.
    MadeProp(Arc<Model>, String),
    Materials(Vec<Material>),
    Compression(Compression),
}

/// A model that is just what its files hold.
#[derive(Clone)]
pub(super) struct Source {
    loaded_as: PathBuf,
    files: Vec<PathBuf>,
}

impl Source {
    fn of(model: &Model) -> Option<Self> {
        let loaded_as =
            model.history.loaded_as.clone().filter(|_| model.history.steps.is_empty())?;
        Some(Self { loaded_as, files: model.files().map(Path::to_owned).collect() })
    }

    fn load(&self) -> Result<Model, AssetError> {
        Model::load(&self.loaded_as)
    }
}

impl Step {
    pub(super) fn prop(prop: &Model, joint: &str) -> Self {
        match Source::of(prop) {
            Some(source) => Self::Prop(source, joint.into()),
            None => Self::MadeProp(Arc::new(prop.clone()), joint.into()),
        }
    }
}

impl History {
    pub(super) fn new(side_files: Vec<PathBuf>) -> Self {
        Self { loaded_as: None, side_files, steps: Vec::new() }
    }

    pub(super) fn note_clips(&mut self, clips: &[Clip]) {
        self.steps.push(Step::Clips(clips.iter().map(|clip| clip.name().to_owned()).collect()));
    }

    /// A model with no file of its own is made again from a copy of itself, which needs no step
    /// but for its clips.
    pub(super) fn note(&mut self, step: impl FnOnce() -> Step) {
        if self.loaded_as.is_some() {
            self.steps.push(step());
        }
    }
}

impl Model {
    /// The file that it was loaded from.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Every file that went into it: its own, the buffers, images and materials that this names,
    /// and those that it took clips or props from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let taken = self.history.steps.iter().flat_map(|step| match step {
            Step::Loan(source, _) | Step::Prop(source, _) => source.files.as_slice(),
            _ => &[],
        });
        self.file.iter().chain(&self.history.side_files).chain(taken).map(PathBuf::as_path)
    }

    /// Reads its [files](Self::files) again, and repeats what the `with_` methods did to it.
    ///
    /// # Errors
    /// As [`Self::load`] and those methods, and if clips that code added do not fit the new joints.
    pub fn read_again(&self) -> Result<Self, AssetError> {
        let first = match &self.history.loaded_as {
            Some(path) => Self::load(path)?,
            None => Self { history: History::new(Vec::new()), ..self.clone() },
        };
        let made = self.history.steps.iter().try_fold(first, |model, it| self.repeat(it, model));
        made.map_err(|error| match (error.file(), self.file()) {
            (None, Some(file)) => error.in_file(file),
            _ => error,
        })
    }

    fn repeat(&self, step: &Step, model: Self) -> Result<Self, AssetError> {
        match step {
            Step::Clips(names) if model.has_joints_of(self) => {
                let is_named = |clip: &&Clip| names.iter().any(|name| name == clip.name());
                Ok(model.with_clips(self.clips.iter().filter(is_named).cloned()))
            }
            Step::Clips(_) => Err(AssetError::unsupported(
                "its joints changed, and the game made clips for the old ones",
                "start the game again",
            )),
            Step::Loan(source, None) => model.with_clips_from(&source.load()?),
            Step::Loan(source, Some(clip)) => model.with_clip_from(&source.load()?, clip),
            Step::Prop(source, joint) => model.with_prop(&source.load()?, joint),
            Step::MadeProp(prop, joint) => model.with_prop(prop, joint),
            Step::Materials(materials) => Ok(model.with_materials(materials)),
            Step::Compression(compression) => Ok(model.with_compressed_clips(*compression)),
        }
    }

    /// Whether a pose or a joint's index means the same to both: their joints have the same names
    /// and parents, and they have as many morph weights.
    pub fn has_joints_of(&self, other: &Self) -> bool {
        let (a, b) = (&self.skeleton, &other.skeleton);
        (a.joint_count(), a.morph_weight_count()) == (b.joint_count(), b.morph_weight_count())
            && (0..a.joint_count())
                .all(|it| (a.name(it), a.parent(it)) == (b.name(it), b.parent(it)))
    }

    /// Says that the clips just added came from `source`.
    pub(super) fn noting_loan(mut self, source: &Self, clip: Option<&str>) -> Self {
        if let Some((step, source)) = self.history.steps.last_mut().zip(Source::of(source)) {
            *step = Step::Loan(source, clip.map(str::to_owned));
        }
        self
    }
}
