//! When baselines are read and written.

use crate::{kinds, run_one, runner, tiny};
use bunraku_regress::{CaseResult, FailureKind, Status, Tolerance};
use std::fs;

/// Each change as its verb and its file's name.
fn changes(result: &CaseResult) -> Vec<String> {
    let short = |change: &String| {
        let name = change.rsplit(['/', '\\']).next()?.split(' ').next()?;
        Some(format!("{} {name}", change.split(' ').next()?))
    };
    result.changes.iter().filter_map(short).collect()
}

#[test]
fn only_an_update_writes_and_it_lists_what_changed() {
    let (runner, folder) = (runner(), tempfile::tempdir().unwrap());
    let check = |case| run_one(&runner, folder.path(), case);
    let update = |case| run_one(&runner.clone().update(true), folder.path(), case);
    let ball = || tiny("ball").times([0.0, 0.1]);
    assert_eq!(kinds(&check(ball())), [FailureKind::Baseline; 3]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    assert_eq!(changes(&update(ball())), ["added 0s.png", "added 0.1s.png", "added state.toml"]);
    assert_eq!(update(ball()).status, Status::Passed);

    let brighter = || tiny("ball").set("post.exposure", 0.5);
    assert_eq!(kinds(&check(brighter())), [FailureKind::Picture]);
    assert_eq!(check(brighter().tolerance(Tolerance::new(0.9, 0.9))).status, Status::Passed);
    let listed = changes(&update(brighter()));
    assert_eq!(listed, ["changed 0.1s.png", "removed 0s.png", "changed state.toml"]);
    assert_eq!(kinds(&check(brighter().size([40, 32]))), [FailureKind::Picture]);
}

#[test]
fn damaged_baselines_fail_and_an_update_repairs_them() {
    let (runner, folder) = (runner(), tempfile::tempdir().unwrap());
    let ball = folder.path().join("ball");
    fs::create_dir(&ball).unwrap();
    fs::write(ball.join("0.1s.png"), "version https://git-lfs.github.com/spec/v1").unwrap();
    fs::write(ball.join("state.toml"), "version = 9").unwrap();
    let result = run_one(&runner, folder.path(), tiny("ball"));
    assert_eq!(kinds(&result), [FailureKind::Baseline; 2]);
    assert!(result.failures[0].message.contains("git lfs pull"), "{result}");
    assert!(result.failures[1].message.contains("state.toml: line 1: version 9"), "{result}");

    let repaired = run_one(&runner.update(true), folder.path(), tiny("ball"));
    assert_eq!(changes(&repaired), ["changed 0.1s.png", "changed state.toml"]);
}

#[test]
fn a_driver_with_its_own_pictures_leaves_the_shared_ones_alone() {
    let (runner, folder) = (runner(), tempfile::tempdir().unwrap());
    let updater = runner.clone().update(true);
    let shared = || tiny("ball").own_baseline("no such driver");
    let device = crate::run(&updater, folder.path(), [shared()]).device;
    let own = || shared().own_baseline(device.to_uppercase()).set("post.exposure", 1);
    assert_eq!(kinds(&run_one(&runner, folder.path(), own())), [FailureKind::Baseline]);
    assert_eq!(changes(&run_one(&updater, folder.path(), own())), ["added 0.1s.png"]);
    for case in [own(), shared()] {
        assert_eq!(run_one(&runner, folder.path(), case).status, Status::Passed);
    }
}
