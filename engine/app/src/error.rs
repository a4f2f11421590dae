//! The engine's one error type.

use bunraku_anim::AnimError;
use bunraku_assets::AssetError;
use bunraku_gpu::GpuError;
use bunraku_graph::GraphError;
use bunraku_render::RenderError;
use std::{path::PathBuf, sync::Arc};

/// A result with the engine's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whatever stops a game. The message names the file, the place and the repair.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A model or an image could not be read, built or written.
    /// It is shared, since everyone who waits for a file gets its error.
    #[error(transparent)]
    Asset(#[from] Arc<AssetError>),
    /// A skeleton or a clip could not be built.
    #[error(transparent)]
    Anim(#[from] AnimError),
    /// An animation graph could not be read, or does not fit its rig.
    #[error(transparent)]
    AnimationGraph(#[from] bunraku_anim::graph::GraphError),
    /// An IK solver does not fit its rig.
    #[error(transparent)]
    Ik(#[from] bunraku_anim::ik::IkError),
    /// The device, the frame graph or the renderer failed.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// A setting does not exist or cannot take a value.
    #[error("setting {key}: {problem}")]
    Setting {
        /// As it was given.
        key: String,
        /// What is wrong, and the repair.
        problem: String,
    },
    /// A preset, an input script, a saved game or another stored file is wrong.
    #[error("{}: {problem}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The place, what is wrong, and the repair.
        problem: String,
    },
    /// There is no display to open a window on.
    #[error("no display: {0}; draw without a window instead")]
    NoDisplay(String),
    /// The window system failed.
    #[error("the window failed: {0}")]
    Window(String),
    /// Ctrl-C was pressed; see [`interrupt`](crate::interrupt).
    #[error("interrupted")]
    Interrupted,
    /// The game's own error, or a wrong use of the engine.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps a message or any error.
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Other(error.into())
    }

    /// Whether the device is missing, lost or out of memory, as opposed to the input being wrong.
    pub fn is_device_fault(&self) -> bool {
        matches!(self, Self::Render(error) if error.is_device_fault())
    }
}

impl From<AssetError> for Error {
    fn from(error: AssetError) -> Self {
        Self::Asset(Arc::new(error))
    }
}

impl From<GraphError> for Error {
    fn from(error: GraphError) -> Self {
        Self::Render(error.into())
    }
}

impl From<GpuError> for Error {
    fn from(error: GpuError) -> Self {
        Self::Render(error.into())
    }
}

/// `did you mean "x"? ` for the candidate nearest to `typed`, or nothing if none is near.
pub fn suggestion<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    let scored = candidates.into_iter().map(|it| (strsim::jaro(&typed, &it.to_lowercase()), it));
    let nearest = scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(score, _)| *score > 0.7);
    nearest.map(|(_, name)| format!("did you mean {name:?}? ")).unwrap_or_default()
}
