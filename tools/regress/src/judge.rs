//! Holds what a case played against its budget and its baselines, or replaces those.

use crate::{
    Case, CaseResult, Difference, FailureKind, Picture,
    baseline::{Baseline, Hashes, HashesByTime, label},
    run::Playback,
};
use bunraku::{Result, assets::Image};
use std::collections::BTreeSet;

const IF_MEANT: &str = "if that is meant, run `regress --update`";

pub(crate) fn judge(
    case: &Case,
    playback: Playback,
    baseline: &Baseline,
    updates: bool,
    result: &mut CaseResult,
) {
    check_device(&playback, result);
    let updates = updates && result.failures.is_empty();
    check_budget(case, &playback, result);

    let instants = &playback.instants;
    let hashes = instants.iter().map(|it| (label(it.tick), it.hashes.clone())).collect();
    for (instant, actual) in instants.iter().zip(playback.pictures) {
        let (picture, fault) = compare_picture(case, baseline, instant.tick, actual);
        result.pictures.push(picture);
        if let Some((kind, message)) = fault.filter(|_| !updates) {
            result.fail(kind, message);
        }
    }
    if !updates {
        check_hashes(case, &hashes, baseline, result);
    } else if let Err(error) = update(case, hashes, baseline, result) {
        result.fail(FailureKind::Disk, error.to_string());
    }
}

fn check_device(playback: &Playback, result: &mut CaseResult) {
    let (messages, leaks) = (playback.validation_messages, playback.leaked_objects);
    if messages > 0 {
        let message = format!("validation messages: {messages}; their text is in the output");
        result.fail(FailureKind::Validation, message);
    }
    if leaks > 0 || !playback.has_device_closed {
        let message = format!(
            "the device stayed open, with {leaks} GPU objects and allocations; drop every handle with the game"
        );
        result.fail(FailureKind::Leak, message);
    }
}

fn check_budget(case: &Case, playback: &Playback, result: &mut CaseResult) {
    for (count, value) in playback.instants.iter().flat_map(|instant| &instant.counts) {
        let most = result.counts.entry(*count).or_default();
        *most = (*most).max(*value);
    }
    for (count, limit) in &case.budget {
        let most = result.counts.get(count).copied().unwrap_or(0);
        if most > *limit {
            let message = format!("{} is {most}, over the budget of {limit}", count.name());
            result.fail(FailureKind::Budget, message);
        }
    }
}

fn compare_picture(
    case: &Case,
    baseline: &Baseline,
    tick: u64,
    actual: Image,
) -> (Picture, Option<(FailureKind, String)>) {
    let (path, time) = (baseline.picture_path(tick), label(tick));
    let (expected, mut fault) = match baseline.picture(tick) {
        Ok(Some(expected)) => (Some(expected), None),
        Ok(None) => (None, Some(missing(path.display()))),
        Err(error) => (None, Some((FailureKind::Baseline, error.to_string()))),
    };
    let difference = match expected.as_ref().map(|expected| Difference::between(expected, &actual))
    {
        Some(Err(error)) => {
            fault = Some((FailureKind::Picture, format!("at {time}, {error}; {IF_MEANT}")));
            None
        }
        compared => compared.and_then(Result::ok),
    };
    if let Some(over) = difference.as_ref().filter(|it| !case.tolerance.allows(it)) {
        let ([x, y], limit) = (over.region_at, case.tolerance);
        let message = format!(
            "the picture at {time} differs: mean {:.4} (limit {}), worst region {:.3} (limit {}) at {x},{y}",
            over.mean, limit.mean, over.region, limit.region
        );
        fault = Some((FailureKind::Picture, message));
    }
    let baseline = path.display().to_string();
    (
        Picture { time, tick, baseline, matches: fault.is_none(), difference, expected, actual },
        fault,
    )
}

fn missing(what: impl std::fmt::Display) -> (FailureKind, String) {
    let message = format!("no baseline {what}; run `regress --update`, look at it and commit it");
    (FailureKind::Baseline, message)
}

fn check_hashes(case: &Case, hashes: &HashesByTime, baseline: &Baseline, result: &mut CaseResult) {
    let stored = match baseline.hashes() {
        Ok(stored) => stored.unwrap_or_default(),
        Err(error) => return result.fail(FailureKind::Baseline, error.to_string()),
    };
    // Once the simulation has strayed, later instants say nothing new.
    let mut times = case.ticks().map(label);
    let Some(time) = times.find(|time| stored.get(time) != hashes.get(time)) else { return };
    let (kind, message) = match stored.get(&time).zip(hashes.get(&time)) {
        Some((old, new)) => {
            let names = changed_parts([(old, new)]);
            (FailureKind::State, format!("the simulation at {time} differs in {names}; {IF_MEANT}"))
        }
        None => missing(format_args!("for {time} in {}", baseline.state.display())),
    };
    result.fail(kind, message);
}

/// The names of the parts that differ within any pair, between commas.
fn changed_parts<'a>(pairs: impl IntoIterator<Item = (&'a Hashes, &'a Hashes)>) -> String {
    let changed = pairs.into_iter().flat_map(|(old, new)| {
        old.keys().chain(new.keys()).filter(|name| old.get(*name) != new.get(*name))
    });
    Vec::from_iter(BTreeSet::from_iter(changed.map(String::as_str))).join(", ")
}

fn update(
    case: &Case,
    hashes: HashesByTime,
    baseline: &Baseline,
    result: &mut CaseResult,
) -> Result<()> {
    let verb = |path: &std::path::Path| if path.exists() { "changed" } else { "added" };
    for picture in result.pictures.iter_mut().filter(|picture| !picture.is_identical()) {
        let verb = verb(&baseline.picture_path(picture.tick));
        baseline.save_picture(picture.tick, &picture.actual)?;
        let size = picture.difference.as_ref().map(|difference| {
            format!(" (mean {:.4}, worst region {:.3})", difference.mean, difference.region)
        });
        result.changes.push(format!("{verb} {}{}", picture.baseline, size.unwrap_or_default()));
        picture.matches = true;
    }
    for path in baseline.remove_stale_pictures(case)? {
        result.changes.push(format!("removed {}", path.display()));
    }
    let stored = baseline.hashes().ok().flatten().unwrap_or_default();
    if stored != hashes {
        let pairs = hashes.iter().filter_map(|(time, new)| Some((stored.get(time)?, new)));
        let (verb, names) = (verb(&baseline.state), changed_parts(pairs));
        let names = if names.is_empty() { names } else { format!(" ({names})") };
        baseline.save_hashes(hashes)?;
        result.changes.push(format!("{verb} {}{names}", baseline.state.display()));
    }
    result.note_changes();
    Ok(())
}
