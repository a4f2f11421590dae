//! `regress`

use crate::{Catalogue, Outcome, print};
use bunraku::{Error, Result};
use bunraku_regress::{FailureKind, Report, Runner, Shard, Status, Suite};
use std::{num::NonZeroUsize, path::PathBuf};

/// The arguments of `regress`.
#[derive(Debug, clap::Args)]
pub struct Regress {
    /// Runs only the cases whose names hold this text
    filter: Option<String>,
    /// Replaces the baselines with what is drawn, and lists what changed
    #[arg(long)]
    update: bool,
    /// The folder of cases [default: the nearest tests/regression]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// The folder of baselines [default: baselines, in the folder of cases]
    #[arg(long, value_name = "DIR")]
    baselines: Option<PathBuf>,
    /// The folder for index.html, junit.xml and report.json
    #[arg(long, value_name = "DIR", default_value = "out/regress")]
    report: PathBuf,
    /// Runs share I of N, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// How many cases run at once [default: one for each core, up to 4]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The GPU to use, as `doctor` lists them
    #[arg(long, value_name = "NAME_OR_INDEX")]
    device: Option<String>,
    /// Changes nothing: regression scenes are always validated
    #[arg(long = "validate", hide = true)]
    _validate: bool,
}

impl Regress {
    pub(crate) fn run(self, catalogue: &Catalogue) -> Result<Outcome> {
        let runner = self.runner(catalogue);
        let suite = self.suite()?;
        std::fs::create_dir_all(&self.report).map_err(|error| Error::File {
            path: self.report.clone(),
            problem: format!("{error}; give --report a folder that can be written"),
        })?;

        log::info!("cases to run: {}", suite.cases().len());
        let report = runner.run_with_progress(&suite, |result| drop(print(result)))?;
        report.save(&self.report)?;
        print(format_args!("{} on {} ({})", report.summary(), report.device, report.driver))?;
        if self.update && report.has_passed() && report.count(Status::Updated) == 0 {
            let has_run = report.count(Status::Passed) > 0;
            print(if has_run { "no baseline changed" } else { "no case ran" })?;
        }
        print(self.report.join("index.html").display())?;
        outcome(&report)
    }

    fn runner(&self, catalogue: &Catalogue) -> Runner {
        let runner = Runner::for_program(|scene, clip| catalogue.open(Some(scene), clip, None));
        let runner = self.jobs.into_iter().fold(runner.update(self.update), Runner::jobs);
        self.device.iter().fold(runner, Runner::device)
    }

    fn suite(&self) -> Result<Suite> {
        let mut suite = self.cases.as_ref().map_or_else(Suite::of_project, Suite::load)?;
        if let Some(folder) = &self.baselines {
            suite = suite.with_baselines(folder);
        }
        if let Some(text) = &self.filter {
            suite = suite.filtered(text)?;
        }
        Ok(self.shard.into_iter().fold(suite, Suite::sharded))
    }
}

/// A fault of the machine comes before a failed check, which it may have caused.
fn outcome(report: &Report) -> Result<Outcome> {
    let first = |kind: FailureKind| {
        let mut failures = report.cases.iter().flat_map(|case| &case.failures);
        failures.find(|failure| failure.kind == kind).map(|failure| failure.message.clone())
    };
    if let Some(message) = first(FailureKind::Device) {
        log::error!("{message}");
        return Ok(Outcome::NoDevice);
    }
    match first(FailureKind::Disk) {
        Some(message) => Err(Error::other(message)),
        None if report.has_passed() => Ok(Outcome::Done),
        None => Ok(Outcome::CheckFailed),
    }
}

impl Catalogue {
    /// Runs the cases in the package's `tests/regression`, or the nearest above it. Make this the
    /// whole of a `#[test]` function, which is started again for each case.
    ///
    /// # Panics
    /// If a case fails. The report is then beside the test's program.
    #[track_caller]
    pub fn assert_no_regressions(&self) {
        if let Err(error) = self.run_as_test() {
            panic!("{error}");
        }
    }

    fn run_as_test(&self) -> Result<()> {
        let runner = Runner::for_test(|scene, clip| self.open(Some(scene), clip, None));
        let report = runner.run(&Suite::of_project()?)?;
        if report.has_passed() {
            return Ok(());
        }
        let folder = std::env::current_exe().map_err(Error::other)?.with_extension("regress");
        report.save(&folder)?;
        Err(Error::other(format!("{report}\n{}", folder.join("index.html").display())))
    }
}
