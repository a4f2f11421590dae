//! What a run found.

mod html;
mod junit;
mod markup;
mod text;

use crate::{Case, Count, Difference, Tolerance};
use bunraku::{
    Error, Result,
    assets::{Image, write_file},
};
use serde::Serialize;
use std::{collections::BTreeMap, path::Path};

/// Of `report.json`.
const VERSION: u32 = 1;

/// The results of a suite. Its `Display` is the failures and a summary.
#[derive(Clone, Debug, Serialize)]
#[must_use]
#[non_exhaustive]
pub struct Report {
    version: u32,
    /// The device's name.
    pub device: String,
    /// The driver's name and version.
    pub driver: String,
    /// In the order of their status, failures first, and then of their names.
    pub cases: Vec<CaseResult>,
}

/// How a case came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It has a [`Failure`].
    Failed,
    /// Its baselines were replaced.
    Updated,
    /// It needs an asset pack that is not installed.
    Skipped,
    /// Every check held.
    Passed,
}

/// The result of one case. Its `Display` is a line of status and one for each failure or change.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CaseResult {
    /// The case's name.
    pub name: String,
    /// The case's line on itself.
    pub about: String,
    /// The scene, as the case names it.
    pub scene: String,
    /// How it came out.
    pub status: Status,
    /// How long it took. Nothing is judged by this.
    pub seconds: f64,
    /// Each check that did not hold.
    pub failures: Vec<Failure>,
    /// Each baseline file that was added, changed or removed.
    pub changes: Vec<String>,
    /// The file of an asset pack for want of which it was skipped.
    pub needs: Option<String>,
    /// The case's limits for pictures.
    pub tolerance: Tolerance,
    /// One for each checked instant; none if the case did not run to its end.
    pub pictures: Vec<Picture>,
    /// The most of each count in any checked frame.
    pub counts: BTreeMap<Count, u64>,
    /// The case's limits for those.
    pub budget: BTreeMap<Count, u64>,
    /// What its process printed. The middle of long output is left out.
    pub output: String,
}

/// A check that did not hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// Which check.
    pub kind: FailureKind,
    /// What was found, and the repair.
    pub message: String,
}

/// The ways in which a case fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FailureKind {
    /// A picture lies too far from its baseline.
    Picture,
    /// The hash of the simulation changed.
    State,
    /// A baseline is missing or cannot be read.
    Baseline,
    /// A count is over its budget.
    Budget,
    /// The validation layers or the frame graph's checker spoke.
    Validation,
    /// A GPU object outlived the game.
    Leak,
    /// The scene, a setting or a file gave an error.
    Error,
    /// The process panicked, aborted or exited.
    Crash,
    /// The process passed its timeout.
    Hang,
    /// The device was lost or ran out of memory.
    Device,
    /// A baseline or a temporary file could not be written, or the program could not be started.
    Disk,
}

/// One checked instant.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Picture {
    /// The instant, as in `0.5s`.
    pub time: String,
    /// The same, in ticks.
    pub tick: u64,
    /// The path of its baseline.
    pub baseline: String,
    /// Whether it is within the tolerance, or has become the baseline.
    pub matches: bool,
    /// `None` without a baseline of the same size.
    pub difference: Option<Difference>,
    /// The baseline as it was before the run.
    #[serde(skip)]
    pub expected: Option<Image>,
    /// What was drawn.
    #[serde(skip)]
    pub actual: Image,
}

impl Report {
    pub(crate) fn new(device: String, driver: String, mut cases: Vec<CaseResult>) -> Self {
        cases.sort_by(|a, b| (a.status, &a.name).cmp(&(b.status, &b.name)));
        Self { version: VERSION, device, driver, cases }
    }

    /// Whether no case failed.
    pub fn has_passed(&self) -> bool {
        self.count(Status::Failed) == 0
    }

    /// How many cases came out this way.
    pub fn count(&self, status: Status) -> usize {
        self.cases.iter().filter(|case| case.status == status).count()
    }

    /// Writes `index.html`, which needs no other file, `junit.xml` and `report.json`.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
        let json = serde_json::to_string_pretty(self).map_err(Error::other)? + "\n";
        for (name, text) in [
            ("index.html", html::page(self)?),
            ("junit.xml", junit::document(self)),
            ("report.json", json),
        ] {
            write_file(&folder.as_ref().join(name), text.as_bytes())?;
        }
        Ok(())
    }
}

impl CaseResult {
    pub(crate) fn new(case: &Case) -> Self {
        Self {
            name: case.name.clone(),
            about: case.about.clone(),
            scene: case.scene.clone(),
            status: Status::Passed,
            seconds: 0.0,
            failures: Vec::new(),
            changes: Vec::new(),
            needs: None,
            tolerance: case.tolerance,
            pictures: Vec::new(),
            counts: BTreeMap::new(),
            budget: case.budget.clone(),
            output: String::new(),
        }
    }

    pub(crate) fn fail(&mut self, kind: FailureKind, message: String) {
        self.status = Status::Failed;
        self.failures.push(Failure::new(kind, message));
    }

    pub(crate) fn skip(&mut self, pack_file: String) {
        (self.status, self.needs) = (Status::Skipped, Some(pack_file));
    }

    pub(crate) fn note_changes(&mut self) {
        if !self.changes.is_empty() {
            self.status = self.status.min(Status::Updated);
        }
    }
}

impl Failure {
    pub(crate) fn new(kind: FailureKind, message: String) -> Self {
        Self { kind, message }
    }
}

impl Picture {
    pub(crate) fn is_identical(&self) -> bool {
        self.expected.as_ref() == Some(&self.actual)
    }
}
