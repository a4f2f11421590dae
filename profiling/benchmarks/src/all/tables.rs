//! The figures as Markdown.

use super::{
    cases::{AIMS, Aim, Bound, GROWTHS, OTHERS},
    figures::{Figures, Spread, number},
};

/// What marks each table's place in a page.
pub(super) const NAMES: [&str; 4] = ["machine", "aims", "growth", "others"];

pub(super) fn all(figures: &Figures, machine: &str) -> [(&'static str, String); 4] {
    let device = figures.text("device").unwrap_or("unknown");
    let peer =
        figures.text("bevy").map(|it| format!(" The peer is Bevy {it}.")).unwrap_or_default();
    let machine = format!("The processor is {machine}, and the device `{device}`.{peer}");
    let mut tables = [machine, aims(figures), growth(figures), others(figures)].into_iter();
    NAMES.map(|name| (name, tables.next().unwrap_or_default()))
}

fn aims(figures: &Figures) -> String {
    let row = |aim: &Aim| {
        let cell = |run| figures.of(run, aim.key).map(spread).unwrap_or_default();
        let (word, wanted) = match aim.bound {
            Bound::TimesAsFastAs(least, _) => {
                (" times as fast", format!("{} or more", number(least)))
            }
            Bound::AtMostTimes(most, _) => (" times as much", format!("{} or less", number(most))),
            Bound::AtMost(most) => ("", format!("{} or less", number(most))),
        };
        let (result, verdict) = match figures.judge(aim) {
            Some((value, holds)) => (
                aim.yardstick().map(|_| number(value) + word).unwrap_or_default(),
                if holds { "met" } else { "**missed**" },
            ),
            None => (String::new(), "not run"),
        };
        let other = aim.yardstick().map(cell).unwrap_or_default();
        [aim.case.to_owned(), cell(aim.run), other, result, format!("{wanted}: {verdict}")]
    };
    table(["Case", "Bunraku, ms", "Bevy, or the case beside", "Ratio", "Aim"], AIMS.iter().map(row))
}

fn growth(figures: &Figures) -> String {
    let rows = GROWTHS.iter().map(|growth| {
        let runs = growth.runs();
        let cell = |key, unit: f64| {
            let values = runs.iter().filter_map(|(_, run)| figures.of(run, key));
            Vec::from_iter(values.map(|it| number(it.median / unit))).join(" / ")
        };
        [
            growth.things.to_owned(),
            runs.each_ref().map(|(count, _)| number(f64::from(*count))).join(" / "),
            cell("median_ms", 1.0),
            cell(growth.cpu_key, 1.0),
            cell("draws", 1.0),
            cell("peak_rss_mib", 1.0),
        ]
    });
    table(
        ["", "Count", "Frame, ms", "The engine's own time, ms", "Draws", "Peak memory, MiB"],
        rows,
    )
}

fn others(figures: &Figures) -> String {
    let row = |[run, key, meaning]: [&str; 3]| {
        let figure = figures.of(run, key).map(|it| format!("{} {meaning}", number(it.median)));
        [format!("`{run}`"), figure.unwrap_or_default()]
    };
    table(["`bunraku bench`", "Figure"], OTHERS.into_iter().map(row))
}

fn spread(Spread { median, least, most }: Spread) -> String {
    let [median, least, most] = [median, least, most].map(number);
    if least == most { median } else { format!("{median} ({least}–{most})") }
}

fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: String = rows.map(|cells| format!("\n| {} |", cells.join(" | "))).collect();
    format!("| {} |\n{}|{rows}", head.join(" | "), "|---".repeat(N))
}
