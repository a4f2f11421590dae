//! The report as lines for a terminal.

use super::{CaseResult, FailureKind, Report, Status};
use std::fmt::{Display, Formatter, Result};

impl Display for Status {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Display for FailureKind {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Display for CaseResult {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        write!(formatter, "{:8}{}", self.status, self.name)?;
        if let Some(file) = &self.needs {
            write!(formatter, " (no {file})")?;
        }
        for failure in &self.failures {
            write!(formatter, "\n    {}: {}", failure.kind, failure.message)?;
        }
        for change in &self.changes {
            write!(formatter, "\n    {change}")?;
        }
        let matters = |line: &&str| self.status == Status::Failed || line.starts_with("warning");
        self.output.lines().filter(matters).try_for_each(|line| write!(formatter, "\n    | {line}"))
    }
}

impl Display for Report {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        for case in self.cases.iter().filter(|case| case.status == Status::Failed) {
            writeln!(formatter, "{case}")?;
        }
        formatter.write_str(&self.summary())
    }
}

impl Report {
    /// One line, as in `1 failed, 2 skipped, 9 passed`.
    pub fn summary(&self) -> String {
        let counts = [Status::Failed, Status::Updated, Status::Skipped, Status::Passed]
            .map(|status| (self.count(status), status));
        let shown = counts.iter().filter(|(count, status)| *count > 0 || *status == Status::Passed);
        shown.map(|(count, status)| format!("{count} {status}")).collect::<Vec<_>>().join(", ")
    }
}
