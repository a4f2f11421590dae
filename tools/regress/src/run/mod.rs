//! Runs a suite, each case in a copy of this program.

mod child;
mod parent;
mod playback;

pub(crate) use playback::Playback;

use crate::{
    Case, CaseResult, FailureKind, Report, Suite,
    baseline::Baseline,
    case::{MissingPack, locate},
    judge,
};
use bunraku::{
    Result, Scene,
    gpu::{Device, DeviceOptions},
    interrupt::{self, Delay},
};
use std::{
    ffi::OsString,
    io::Write,
    num::NonZeroUsize,
    path::Path,
    sync::{Mutex, PoisonError, mpsc},
    thread,
    time::Instant,
};

/// Each case holds a device, and a software driver brings threads of its own.
const MOST_DEFAULT_JOBS: usize = 4;

/// Plays and judges cases, with validation on.
///
/// So that a crash or a hang ends only its own case, the runner starts this program again for each
/// one. In such a copy, making the runner plays the case and **ends the process**. So make it
/// before any other work, and make only one in a program or a test.
#[derive(Clone, Debug)]
#[must_use]
pub struct Runner {
    /// What leads a copy of this program to the runner.
    arguments: Vec<OsString>,
    device: Option<String>,
    jobs: usize,
    updates: bool,
}

impl Runner {
    /// For a program's `main`. `open` gets a case's scene, which is a name or a model file, and
    /// its clip.
    pub fn for_program(open: impl FnOnce(&Path, Option<&str>) -> Result<Scene>) -> Self {
        child::serve_if_asked(open);
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self {
            arguments: std::env::args_os().skip(1).collect(),
            device: None,
            jobs: cores.min(MOST_DEFAULT_JOBS),
            updates: false,
        }
    }

    /// As [`Self::for_program`], for the thread of a `#[test]` function.
    pub fn for_test(open: impl FnOnce(&Path, Option<&str>) -> Result<Scene>) -> Self {
        let runner = Self::for_program(open);
        // The test harness names each thread after its test. Without the harness, this is `main`.
        match thread::current().name().filter(|name| *name != "main") {
            Some(test) => {
                let arguments = [test, "--exact", "--include-ignored", "--nocapture"];
                Self { arguments: arguments.map(OsString::from).into(), ..runner }
            }
            None => runner,
        }
    }

    /// Picks the device by its index or by a part of its name.
    pub fn device(self, name_or_index: impl Into<String>) -> Self {
        Self { device: Some(name_or_index.into()), ..self }
    }

    /// How many cases run at once. The default is one for each core, up to four.
    pub fn jobs(self, jobs: NonZeroUsize) -> Self {
        Self { jobs: jobs.get(), ..self }
    }

    /// Whether what is drawn replaces the baselines. A case that crashes, leaks or gives a
    /// validation message keeps those it has.
    pub fn update(self, updates: bool) -> Self {
        Self { updates, ..self }
    }

    /// Runs every case. A case's trouble is in the report; the error is for having no device, or
    /// for Ctrl-C, which leaves each case with its old baselines or its new ones.
    pub fn run(&self, suite: &Suite) -> Result<Report> {
        self.run_with_progress(suite, |_| {})
    }

    /// As [`Self::run`], and shows each result to `progress` as it comes.
    pub fn run_with_progress(
        &self,
        suite: &Suite,
        mut progress: impl FnMut(&CaseResult),
    ) -> Result<Report> {
        let _delay = Delay::begin();
        let info = Device::new(&device_options(self.device.as_deref()))?.info().clone();
        let device = format!("{}, {}", info.name, info.driver);
        let waiting = Mutex::new(suite.cases.iter());
        let next = || {
            interrupt::check().ok()?;
            waiting.lock().unwrap_or_else(PoisonError::into_inner).next()
        };
        let (sender, results) = mpsc::channel();
        let cases = thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, self.jobs.min(suite.cases.len())) {
                let run =
                    |case| self.run_case(case, &Baseline::new(&suite.baselines, case, &device));
                scope.spawn(move || {
                    std::iter::from_fn(next).try_for_each(|case| sender.send(run(case)).ok())
                });
            }
            // A case that was cut short has not failed.
            let whole = results.iter().filter(|_| !interrupt::is_requested());
            whole.inspect(|result| progress(result)).collect()
        });
        interrupt::check()?;
        Ok(Report::new(info.name, info.driver, cases))
    }

    fn run_case(&self, case: &Case, baseline: &Baseline) -> CaseResult {
        let (start, mut result) = (Instant::now(), CaseResult::new(case));
        match locate(case) {
            Ok(located) => match parent::play(&self.arguments, located, self.device.clone()) {
                Ok((playback, output)) => {
                    result.output = output;
                    judge::judge(case, playback, baseline, self.updates, &mut result);
                }
                Err((failure, output)) => {
                    result.output = output;
                    result.fail(failure.kind, failure.message);
                }
            },
            Err(MissingPack::Promised(message)) => result.fail(FailureKind::Error, message),
            Err(MissingPack::NotInstalled(file)) => {
                // The test harness hides `eprintln!`, and a skip must never go unseen.
                writeln!(std::io::stderr(), "skipped (needs asset pack): {}", case.name).ok();
                result.skip(file);
            }
        }
        result.seconds = start.elapsed().as_secs_f64();
        result
    }
}

fn device_options(device: Option<&str>) -> DeviceOptions {
    device.into_iter().fold(DeviceOptions::default().validate(true), DeviceOptions::device)
}
