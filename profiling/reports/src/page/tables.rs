//! The tables of zones, passes, counters and circumstances.

use super::html::{Text, count, ms, named, row, table};
use crate::{
    Profile, Setup,
    statistics::{mean, median, percentile},
};

/// The rest are folded away.
const OPEN_ROWS: usize = 10;

pub(super) fn zones(profile: &Profile) -> String {
    let zones = profile.zones().iter().filter(|it| !it.is_wait());
    let zones = zones.map(|it| (named(&it.name, &it.kind), &it.cpu_ms[..]));
    by_cost("CPU", zones.collect())
}

pub(super) fn passes(profile: &Profile) -> String {
    let passes = profile.passes().iter().map(|it| (Text(&it.name).to_string(), &it.gpu_ms[..]));
    by_cost("GPU", passes.collect())
}

/// Ranks by the mean, so that work which comes only now and then counts too.
fn by_cost(side: &str, mut entries: Vec<(String, &[f64])>) -> String {
    entries.sort_by(|a, b| mean(b.1).total_cmp(&mean(a.1)));
    let total = entries.iter().map(|(_, times)| mean(times)).sum::<f64>().max(f64::MIN_POSITIVE);
    let to_row = |(name, times): (String, &[f64])| {
        let share = mean(times) / total * 100.0;
        let bar =
            format!(r#"<span class="bar {side}" style="--share:{share:.1}%">{share:.0}%</span>"#);
        let [mean, median, p95, worst] =
            [mean(times), median(times), percentile(times, 95), percentile(times, 100)].map(ms);
        row(&[name, bar, mean, median, p95, worst])
    };
    let rows: Vec<_> = entries.into_iter().map(to_row).collect();
    let headings = [&format!("{side} ms"), "share", "mean", "median", "p95", "worst"];
    match rows.split_at(OPEN_ROWS.min(rows.len())) {
        (open, []) => table(&headings, open),
        (open, rest) => {
            table(&headings, open)
                + &folded(&format!("{} more", rest.len()), &table(&headings, rest))
        }
    }
}

pub(super) fn counters(profile: &Profile) -> String {
    let to_row = |(name, values): (&String, &Vec<f64>)| {
        let [least, middle, most] = [0, 50, 100].map(|percent| count(percentile(values, percent)));
        row(&[Text(name).to_string(), least, middle, most])
    };
    let rows: Vec<_> = profile.counters().iter().map(to_row).collect();
    table(&["each frame", "least", "median", "most"], &rows)
}

pub(super) fn setup(setup: &Setup) -> String {
    let entry = |name: &str, value: &str| format!("<dt>{}<dd>{}\n", Text(name), Text(value));
    let origin = entry("commit", setup.commit.as_deref().unwrap_or("unknown"))
        + &entry("engine", &setup.engine);
    let conditions = setup.conditions().map(|(name, value)| entry(name, &value)).concat();
    let settings: String = setup.settings.iter().map(|(key, value)| entry(key, value)).collect();
    format!("<dl>{origin}{conditions}</dl>{}", folded("settings", &format!("<dl>{settings}</dl>")))
}

fn folded(summary: &str, contents: &str) -> String {
    format!("<details><summary>{summary}</summary>{contents}</details>")
}
