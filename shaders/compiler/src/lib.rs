//! Compiles GLSL to SPIR-V through shaderc, usually from a build script:
//!
//! ```no_run
//! bunraku_shader_compiler::Library::new("shaders").build("shaders.rs");
//! ```
//!
//! The crate then takes the constants in with `include!(concat!(env!("OUT_DIR"), "/shaders.rs"))`.
#![forbid(unsafe_code)]

mod compiler;
mod library;
mod material;
mod strip;

pub use compiler::Compiler;
pub use library::Library;

use std::path::PathBuf;

/// Why a shader did not compile.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ShaderError {
    /// The compiler's messages, each of which starts with its file and line.
    #[error("{0}")]
    Source(String),
    /// The file's name does not tell its stage.
    #[error("{0}: unknown shader stage; end the name in .vert, .frag or .comp")]
    UnknownStage(String),
    /// Two files would give the same constant.
    #[error("{first} and {second} would both be named {name}; rename one")]
    DuplicateName {
        /// The constant.
        name: String,
        /// One file.
        first: PathBuf,
        /// The other file.
        second: PathBuf,
    },
    /// A file or folder could not be read or written.
    #[error("{path}: {source}")]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// shaderc itself failed.
    #[error("shaderc failed: {0}")]
    Shaderc(String),
}

impl ShaderError {
    fn io(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io { path: path.into(), source }
    }
}

impl From<shaderc::Error> for ShaderError {
    fn from(error: shaderc::Error) -> Self {
        match error {
            shaderc::Error::CompilationError(_, messages) => Self::Source(messages),
            other => Self::Shaderc(other.to_string()),
        }
    }
}
