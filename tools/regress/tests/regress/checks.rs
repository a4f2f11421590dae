//! The ways to fail that no picture shows.

use crate::{kinds, run, run_one, runner, tiny};
use bunraku_regress::{Count, FailureKind, Status};

#[test]
fn a_broken_case_is_named_writes_no_baseline_and_stops_no_other() {
    let (runner, folder) = (runner(), tempfile::tempdir().unwrap());
    let faults = [
        ("abort", FailureKind::Crash, "crashed"),
        ("error", FailureKind::Error, "planted error"),
        ("exit", FailureKind::Crash, "exited before"),
        ("hang", FailureKind::Hang, "stopped after 1 s"),
        ("leak", FailureKind::Leak, "stayed open"),
        ("overflow", FailureKind::Crash, "overflowed its stack"),
        ("panic", FailureKind::Crash, "planted <panic>"),
        ("validation", FailureKind::Validation, "planted hazard"),
    ];
    let cases = faults.map(|(fault, ..)| {
        tiny(fault).set("fault.kind", fault).timeout(if fault == "hang" { 1.0 } else { 120.0 })
    });
    let report = run(&runner.update(true), folder.path(), cases.into_iter().chain([tiny("whole")]));

    assert!(!report.has_passed());
    for ((fault, kind, text), result) in faults.iter().zip(&report.cases) {
        assert_eq!((result.name.as_str(), kinds(result)[0]), (*fault, *kind), "{result}");
        assert!(result.to_string().contains(text), "{result}");
    }
    assert_eq!(report.summary(), "8 failed, 1 updated, 0 passed");
    let written = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(written.collect::<Vec<_>>(), ["whole"]);
}

#[test]
fn each_budget_holds_at_its_count_and_fails_one_below() {
    let (runner, folder) = (runner(), tempfile::tempdir().unwrap());
    let counts = run_one(&runner.clone().update(true), folder.path(), tiny("ball")).counts;
    let limited = |less| {
        counts.iter().fold(tiny("ball"), |case, (count, value)| {
            case.budget(*count, value.saturating_sub(less))
        })
    };
    let within = run_one(&runner, folder.path(), limited(0));
    assert_eq!(within.status, Status::Passed, "{within}");

    let over = run_one(&runner, folder.path(), limited(1));
    assert_eq!(kinds(&over), [FailureKind::Budget; 7]);
    // The ball has no skin.
    let all = [
        Count::Draws,
        Count::DrawCalls,
        Count::Dispatches,
        Count::Triangles,
        Count::Barriers,
        Count::GpuMemoryBytes,
        Count::UploadedBytes,
    ];
    for (count, failure) in all.iter().zip(&over.failures) {
        assert!(failure.message.starts_with(&format!("{} is {}", count.name(), counts[count])));
    }
}

#[test]
fn a_changed_simulation_fails_though_the_picture_is_the_same() {
    let (runner, folder) = (runner(), tempfile::tempdir().unwrap());
    run_one(&runner.clone().update(true), folder.path(), tiny("ball"));
    let result =
        run_one(&runner, folder.path(), tiny("ball").set("fault.kind", "extra random number"));
    assert_eq!(kinds(&result), [FailureKind::State]);
    assert!(result.failures[0].message.contains("at 0.1s differs in random;"), "{result}");

    let reseeded = run_one(&runner, folder.path(), tiny("ball").seed(1));
    assert!(reseeded.to_string().contains("differs in random, transforms;"), "{reseeded}");
    let updated = run_one(&runner.update(true), folder.path(), tiny("ball").seed(1));
    assert!(updated.to_string().ends_with("state.toml (random, transforms)"), "{updated}");
}

#[test]
fn a_recorded_script_brings_its_seed() {
    let (runner, folder) = (runner(), tempfile::tempdir().unwrap());
    run_one(&runner.clone().update(true), folder.path(), tiny("ball").seed(7));
    let script = folder.path().join("played.toml");
    std::fs::write(&script, "version = 1\n[recording]\nscene = \"ball\"\nseed = 7\nticks = 6\n")
        .unwrap();
    assert_eq!(
        run_one(&runner, folder.path(), tiny("ball").input(script.to_str().unwrap())).status,
        Status::Passed
    );
    assert_eq!(
        run_one(&runner, folder.path(), tiny("ball").input(script.to_str().unwrap()).seed(0))
            .status,
        Status::Failed
    );
}
