//! Frames that took much longer than the rest, and what was in them.

use super::html::{Text, count, ms, named, row, table};
use crate::{Profile, statistics::median};

/// A hitch is this many times the median frame, and at least so many milliseconds over it.
const FACTOR: f64 = 1.5;
const MIN_EXCESS_MS: f64 = 1.0;
/// The worst are shown open, and these many at all.
const OPEN_HITCHES: usize = 3;
pub(super) const LISTED_HITCHES: usize = 200;
const CAUSES: usize = 5;
/// Of the frame's excess, below which a zone or pass is no cause.
const MIN_SHARE: f64 = 0.03;
/// Of its median, by which a counter must differ to be named.
const COUNTER_CHANGE: f64 = 0.2;

pub(super) struct Hitch {
    pub(super) frame: usize,
    excess_ms: f64,
}

impl Hitch {
    /// The worst first. A spike of the CPU counts even where a slow device dwarfs it.
    pub(super) fn find_all(profile: &Profile) -> Vec<Self> {
        let measures =
            [&profile.frames().frame_ms, &profile.frames().cpu_ms].map(|it| Usual::new(it));
        let hitch = |frame| {
            let spikes = measures.iter().filter(|it| it.times[frame] > it.median * FACTOR);
            let excess_ms = spikes.map(|it| it.excess(frame)).fold(0.0, f64::max);
            (excess_ms >= MIN_EXCESS_MS).then_some(Self { frame, excess_ms })
        };
        let mut hitches: Vec<_> = (0..profile.frame_count()).filter_map(hitch).collect();
        hitches.sort_by(|a, b| b.excess_ms.total_cmp(&a.excess_ms));
        hitches
    }
}

struct Usual<'a> {
    times: &'a [f64],
    median: f64,
}

impl<'a> Usual<'a> {
    fn new(times: &'a [f64]) -> Self {
        Self { times, median: median(times) }
    }

    fn excess(&self, frame: usize) -> f64 {
        self.times[frame] - self.median
    }
}

/// A zone or a pass.
struct Suspect<'a> {
    name: String,
    elapsed: Usual<'a>,
    cpu_ms: Option<&'a [f64]>,
}

pub(super) fn describe(profile: &Profile, hitches: &[Hitch]) -> String {
    let zones = profile.zones().iter().map(|zone| Suspect {
        name: named(&zone.name, &zone.kind),
        elapsed: Usual::new(&zone.wall_ms),
        cpu_ms: Some(&zone.cpu_ms),
    });
    let passes = profile.passes().iter().map(|pass| Suspect {
        name: named(&pass.name, "GPU"),
        elapsed: Usual::new(&pass.gpu_ms),
        cpu_ms: None,
    });
    let suspects: Vec<_> = zones.chain(passes).collect();
    let counters: Vec<_> = profile
        .counters()
        .iter()
        .map(|(name, values)| (name.as_str(), Usual::new(values)))
        .collect();

    let entry = |(rank, hitch): (usize, &Hitch)| {
        let (frame, times) = (hitch.frame, profile.frames());
        format!(
            r#"<details id="frame-{frame}"{open}><summary>Frame {frame}: <b>{total} ms</b>, CPU {cpu}, GPU {gpu}</summary>{causes}{counters}</details>"#,
            open = if rank < OPEN_HITCHES { " open" } else { "" },
            total = ms(times.frame_ms[frame]),
            cpu = ms(times.cpu_ms[frame]),
            gpu = ms(times.gpu_ms[frame]),
            causes = causes(hitch, &suspects),
            counters = unusual_counters(frame, &counters),
        )
    };
    let entries: String = hitches.iter().take(LISTED_HITCHES).enumerate().map(entry).collect();
    let listed = match hitches.len() > LISTED_HITCHES {
        true => format!(" The worst {LISTED_HITCHES} follow."),
        false => String::new(),
    };
    format!(
        r#"<p class="note">Frames whose whole or CPU time is over {FACTOR} times the median, and {MIN_EXCESS_MS} ms above it: {}.{listed}</p><div class="hitches">{entries}</div>"#,
        hitches.len()
    )
}

fn causes(hitch: &Hitch, suspects: &[Suspect<'_>]) -> String {
    let excess = |suspect: &Suspect<'_>| suspect.elapsed.excess(hitch.frame);
    let mut causes: Vec<_> =
        suspects.iter().filter(|it| excess(it) > hitch.excess_ms * MIN_SHARE).collect();
    causes.sort_by(|a, b| excess(b).total_cmp(&excess(a)));
    let to_row = |cause: &&Suspect<'_>| {
        let Usual { times, median } = cause.elapsed;
        let cpu = cause.cpu_ms.map(|cpu_ms| ms(cpu_ms[hitch.frame])).unwrap_or_default();
        row(&[cause.name.clone(), ms(times[hitch.frame]), ms(median), cpu])
    };
    let rows: Vec<_> = causes.iter().take(CAUSES).map(to_row).collect();
    table(&["ms", "took", "usual", "CPU"], &rows)
}

fn unusual_counters(frame: usize, counters: &[(&str, Usual<'_>)]) -> String {
    let unusual =
        counters.iter().filter(|(_, it)| it.excess(frame).abs() > it.median.abs() * COUNTER_CHANGE);
    let line = |(name, it): &(&str, Usual<'_>)| {
        let (now, usual) = (count(it.times[frame]), count(it.median));
        format!(r#"<p class="note">{}: {now}, usually {usual}</p>"#, Text(name))
    };
    unusual.map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::synthetic::Run;

    #[test]
    fn a_hitch_names_what_grew_and_not_what_is_always_large() {
        let mut profile = Run::quiet(3).profile();
        assert!(Hitch::find_all(&profile).is_empty());
        let tables = &mut profile.0;
        tables.frames.frame_ms[40] += 50.0;
        tables.passes[4].gpu_ms[40] += 50.0;
        tables.frames.cpu_ms[9] += 5.0;
        tables.zones[12].wall_ms[9] += 5.0;

        let hitches = Hitch::find_all(&profile);
        assert_eq!(hitches.iter().map(|hitch| hitch.frame).collect::<Vec<_>>(), [40, 9]);
        let text = describe(&profile, &hitches);
        let causes = text.split("<tr><td>").skip(1).map(|row| row.split(" <").next().unwrap());
        assert_eq!(causes.collect::<Vec<_>>(), ["pass 4", "zone 12"]);
    }
}
