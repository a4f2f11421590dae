//! Where a model came from, so that it can be read again.

use super::Model;
use crate::error::AssetError;
use bunraku_anim::Clip;
use std::path::{Path, PathBuf};

/// What went into a model besides its own file.
#[derive(Clone)]
pub(super) struct History {
    side_files: Vec<PathBuf>,
    /// The oldest comes first.
    additions: Vec<Addition>,
}

/// Clips that were added after the model was built.
#[derive(Clone)]
struct Addition {
    names: Vec<String>,
    loan: Option<Loan>,
}

#[derive(Clone)]
struct Loan {
    file: PathBuf,
    side_files: Vec<PathBuf>,
    /// `None` for all.
    clip: Option<String>,
}

impl History {
    pub(super) fn new(side_files: Vec<PathBuf>) -> Self {
        Self { side_files, additions: Vec::new() }
    }

    pub(super) fn note_clips(&mut self, clips: &[Clip]) {
        let names = clips.iter().map(|clip| clip.name().to_owned()).collect();
        self.additions.push(Addition { names, loan: None });
    }
}

impl Model {
    /// The file that it was loaded from.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Every file that went into it: its own, the buffers, images and materials that this names,
    /// and those that it borrowed clips from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let loans = self.history.additions.iter().filter_map(|it| it.loan.as_ref());
        let lent = loans.flat_map(|loan| [&loan.file].into_iter().chain(&loan.side_files));
        self.file.iter().chain(&self.history.side_files).chain(lent).map(PathBuf::as_path)
    }

    /// Reads its [files](Self::files) again, and borrows the same clips again.
    ///
    /// # Errors
    /// As [`Self::load`], and if clips that code added do not fit the new joints.
    pub fn read_again(&self) -> Result<Self, AssetError> {
        let mut model = match &self.file {
            Some(file) => Self::load(file)?,
            None => Self { history: History::new(Vec::new()), ..self.clone() },
        };
        for Addition { names, loan } in &self.history.additions {
            model = match loan {
                Some(Loan { file, clip: None, .. }) => model.with_clips_from(&Self::load(file)?)?,
                Some(Loan { file, clip: Some(clip), .. }) => {
                    model.with_clip_from(&Self::load(file)?, clip)?
                }
                None if model.has_joints_of(self) => {
                    let named = |clip: &&Clip| names.iter().any(|name| name == clip.name());
                    model.with_clips(self.clips.iter().filter(named).cloned())
                }
                None => {
                    let problem = "its joints changed, and the game made clips for the old ones";
                    let error = AssetError::unsupported(problem, "start the game again");
                    return Err(error.in_file(self.file().unwrap_or(Path::new(&self.name))));
                }
            };
        }
        Ok(model)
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
        let file = source.file.clone().filter(|_| source.history.additions.is_empty());
        if let Some((addition, file)) = self.history.additions.last_mut().zip(file) {
            let (side_files, clip) = (source.history.side_files.clone(), clip.map(str::to_owned));
            addition.loan = Some(Loan { file, side_files, clip });
        }
        self
    }
}
