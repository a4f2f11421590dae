//! What is wrong with a graph, where, and how to repair it.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// Whether a graph can play despite a [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// It plays, but perhaps not as meant.
    Warning,
    /// It cannot be bound.
    Error,
}

/// One thing that is wrong with a graph.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// Whether it stops the graph from playing.
    pub severity: Severity,
    /// Such as `layers["base"].states["walk"].rate`, or a line and column where text is unreadable.
    pub path: String,
    /// What is wrong.
    pub problem: String,
    /// What to do about it.
    pub repair: String,
}

impl Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(out, "{}: ", self.path)?;
        }
        write!(out, "{}; {}", self.problem, self.repair)
    }
}

/// Why a graph could not be read, written, bound or restored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GraphError {
    file: Option<PathBuf>,
    faults: Vec<Fault>,
}

impl GraphError {
    pub(crate) fn new(path: impl Display, problem: impl Display, repair: impl Display) -> Self {
        let mut faults = Faults::default();
        faults.error(path, problem, repair);
        faults.into_error()
    }

    pub(super) fn in_file(self, file: Option<&Path>) -> Self {
        Self { file: file.map(Path::to_owned), ..self }
    }

    /// The graph's file, if it has one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Every fault that was found, warnings included.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }
}

impl Display for GraphError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, fault) in self.faults.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            if let Some(file) = &self.file {
                write!(out, "{}: ", file.display())?;
            }
            write!(out, "{fault}")?;
        }
        Ok(())
    }
}

impl std::error::Error for GraphError {}

/// Collects faults, so that one run reports them all.
#[derive(Default)]
pub(super) struct Faults(pub Vec<Fault>);

impl Faults {
    pub(super) fn error(&mut self, at: impl Display, problem: impl Display, repair: impl Display) {
        self.push(Severity::Error, [&at, &problem, &repair]);
    }

    pub(super) fn warn(&mut self, at: impl Display, problem: impl Display, repair: impl Display) {
        self.push(Severity::Warning, [&at, &problem, &repair]);
    }

    fn push(&mut self, severity: Severity, texts: [&dyn Display; 3]) {
        let [path, problem, repair] = texts.map(ToString::to_string);
        self.0.push(Fault { severity, path, problem, repair });
    }

    /// Reports a name that is not among `known`.
    pub(super) fn missing<'a>(
        &mut self,
        at: impl Display,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        let repair = match nearest(name, known) {
            Some((nearest, _)) => format!("name a {what} that exists, such as {nearest:?}"),
            None => format!("add that {what}"),
        };
        self.error(at, format!("there is no {what} {name:?}"), repair);
    }

    pub(super) fn has_errors(&self) -> bool {
        self.0.iter().any(|fault| fault.severity == Severity::Error)
    }

    pub(super) fn into_error(self) -> GraphError {
        GraphError { file: None, faults: self.0 }
    }
}

/// The known name that is most like `name`, and their likeness from 0 to 1.
pub(super) fn nearest<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<(&'a str, f64)> {
    const MOST_NAMES: usize = 512;
    let start = |name: &str| name.chars().take(48).collect::<String>().to_lowercase();
    let name = start(name);
    let known = known.into_iter().take(MOST_NAMES);
    let rated = known.map(|known| (known, strsim::jaro_winkler(&name, &start(known))));
    rated.reduce(|best, next| if next.1 > best.1 { next } else { best })
}
