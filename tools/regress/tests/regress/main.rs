//! Shows that every check can fail, and that sound work passes.

mod baselines;
mod case_files;
mod checks;
mod faults;
mod flip;
mod planted;
mod reports;
mod state_hash;

use bunraku_regress::{Case, CaseResult, FailureKind, Report, Runner, Suite};
use std::path::Path;

/// In a case's own process, this plays the case and exits.
fn runner() -> Runner {
    Runner::for_test(|scene, _| Ok(faults::scene(scene.to_str().unwrap())))
}

/// The cheapest case there is.
fn tiny(name: &str) -> Case {
    Case::new(name, "ball")
        .size([48, 32])
        .times([0.1])
        .set("shadows.cascades", 0)
        .set("sky.kind", "uniform")
}

fn run(runner: &Runner, baselines: &Path, cases: impl IntoIterator<Item = Case>) -> Report {
    runner.run(&Suite::new(baselines, cases).unwrap()).unwrap()
}

fn run_one(runner: &Runner, baselines: &Path, case: Case) -> CaseResult {
    run(runner, baselines, [case]).cases.remove(0)
}

fn kinds(result: &CaseResult) -> Vec<FailureKind> {
    result.failures.iter().map(|failure| failure.kind).collect()
}
