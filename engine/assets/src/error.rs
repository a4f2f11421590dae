//! The one error type: what is wrong, where, and how to repair it.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

pub(crate) type Result<T, E = AssetError> = std::result::Result<T, E>;

/// The broad cause of an [`AssetError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AssetErrorKind {
    /// A file could not be read or written, or stands in for one that was never downloaded.
    File,
    /// The data is truncated or contradicts itself.
    Invalid,
    /// The data needs a format or a feature that the engine does not read.
    Unsupported,
    /// The data passes one of the documented limits.
    TooLarge,
    /// The model has no clip, part or scene of the given name.
    UnknownName,
}

/// A fault in an asset. It prints as `file: place: problem; repair`.
#[derive(Clone, Debug)]
pub struct AssetError(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: AssetErrorKind,
    file: Option<PathBuf>,
    place: String,
    problem: String,
    repair: String,
}

impl AssetError {
    pub(crate) fn new(
        kind: AssetErrorKind,
        problem: impl fmt::Display,
        repair: impl fmt::Display,
    ) -> Self {
        let (problem, repair) = (problem.to_string(), repair.to_string());
        Self(Box::new(Details { kind, file: None, place: String::new(), problem, repair }))
    }

    pub(crate) fn invalid(problem: impl fmt::Display, repair: impl fmt::Display) -> Self {
        Self::new(AssetErrorKind::Invalid, problem, repair)
    }

    pub(crate) fn unsupported(problem: impl fmt::Display, repair: impl fmt::Display) -> Self {
        Self::new(AssetErrorKind::Unsupported, problem, repair)
    }

    pub(crate) fn too_large(problem: impl fmt::Display, repair: impl fmt::Display) -> Self {
        Self::new(AssetErrorKind::TooLarge, problem, repair)
    }

    /// Adds a place. Outer places come first, so a chain of references reads left to right.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.place = match self.0.place.as_str() {
            "" => place.to_string(),
            inner => format!("{place} -> {inner}"),
        };
        self
    }

    /// Names the file. A file named before is one that this file refers to, and joins the place.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        if let Some(inner) = self.0.file.replace(file.to_owned()).filter(|inner| inner != file) {
            self.0.problem = format!("{}: {}", inner.display(), self.0.problem);
        }
        self
    }

    /// Whether a texture with this fault is absent or unreadable, and not damaged.
    pub(crate) fn allows_placeholder(&self) -> bool {
        matches!(self.kind(), AssetErrorKind::File | AssetErrorKind::Unsupported)
    }

    /// The broad cause.
    pub fn kind(&self) -> AssetErrorKind {
        self.0.kind
    }

    /// The file at fault; `None` for data made by code.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// Where in the file, such as a JSON path; empty when the whole file is meant.
    pub fn place(&self) -> &str {
        &self.0.place
    }

    /// What is wrong.
    pub fn problem(&self) -> &str {
        &self.0.problem
    }

    /// What the user can do about it.
    pub fn repair(&self) -> &str {
        &self.0.repair
    }
}

impl fmt::Display for AssetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = self.file() {
            write!(f, "{}: ", file.display())?;
        }
        if !self.place().is_empty() {
            write!(f, "{}: ", self.place())?;
        }
        write!(f, "{}; {}", self.0.problem, self.0.repair)
    }
}

impl std::error::Error for AssetError {}

/// Turns a panic in `read` into an error that names the `reader`. `read` must own all that it
/// changes.
pub(crate) fn contain_panic<T>(reader: &str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref().copied()).unwrap_or("no reason given");
        let repair = "export the file again; if it opens elsewhere, report this as a bug";
        Err(AssetError::invalid(format!("the {reader} panicked ({text})"), repair))
    })
}
