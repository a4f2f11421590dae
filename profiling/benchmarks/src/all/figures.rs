//! The reports of all runs, and what follows from them.

use super::cases::{Aim, Bound};
use crate::Report;
use serde_json::Value;
use std::collections::BTreeMap;

/// Each run's reports, one for each round.
#[derive(Default, serde::Serialize)]
pub(super) struct Figures(BTreeMap<String, Vec<Value>>);

/// One figure over the rounds.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    pub(super) median: f64,
    pub(super) least: f64,
    pub(super) most: f64,
}

impl Figures {
    pub(super) fn add(&mut self, run: &str, report: Value) {
        self.0.entry(run.to_owned()).or_default().push(report);
    }

    pub(super) fn of(&self, run: &str, key: &str) -> Option<Spread> {
        let values: Vec<_> = self.0.get(run)?.iter().filter_map(|it| it[key].as_f64()).collect();
        Some(Spread {
            least: values.iter().copied().reduce(f64::min)?,
            most: values.iter().copied().reduce(f64::max)?,
            median: Report::new("", &values).median_ms(),
        })
    }

    /// The first text that any report has under this key.
    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.0.values().flatten().find_map(|report| report[key].as_str())
    }

    /// What an aim's bound is compared with, and whether it holds.
    pub(super) fn judge(&self, aim: &Aim) -> Option<(f64, bool)> {
        let median = |run| self.of(run, aim.key).map(|it| it.median);
        let ours = median(aim.run)?;
        match aim.bound {
            Bound::TimesAsFastAs(least, run) => {
                median(run).map(|it| (it / ours, it / ours >= least))
            }
            Bound::AtMostTimes(most, run) => median(run).map(|it| (ours / it, ours / it <= most)),
            Bound::AtMost(most) => Some((ours, ours <= most)),
        }
    }
}

/// Three digits or all of the whole ones, with commas between the thousands.
pub(super) fn number(value: f64) -> String {
    if value.abs() < 99.95 {
        let decimals = (1..6).find(|n| value.abs() * 10_f64.powi(*n) >= 99.95).unwrap_or(1);
        let text = format!("{value:.*}", decimals as usize);
        return text.trim_end_matches('0').trim_end_matches('.').to_owned();
    }
    let mut text = format!("{value:.0}");
    for comma in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(comma, ',');
    }
    text
}
