//! A comparison as a table.

use super::{Change, Comparison, Measure, Verdict};
use std::fmt;

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.changes.iter().map(|it| it.title().chars().count()).max().unwrap_or(0);
        for rows in self.changes.chunk_by(|a, b| a.measure == b.measure) {
            let heading = format!("{} ms", rows[0].measure);
            writeln!(f, "{heading:width$} {:>9} {:>9} {:>8}  could be", "A", "B", "change")?;
            rows.iter().try_for_each(|row| writeln!(f, "{}", row.line(width).trim_end()))?;
            writeln!(f)?;
        }
        let [cpu, gpu] = [self.cpu_drift, self.gpu_drift].map(percent);
        writeln!(f, "Put down to the machine, and left out of each change: CPU {cpu}, GPU {gpu}.")?;
        let name = |it: &Change| {
            format!("{} {} {}", it.title(), it.measure, percent(it.change.unwrap_or_default()))
        };
        match self.slowdowns().map(name).collect::<Vec<_>>().as_slice() {
            [] if self.changes.iter().all(|it| it.change.is_none()) => {
                write!(f, "Too few frames to judge.")
            }
            [] => write!(f, "No slowdown."),
            names => write!(f, "Slower: {}.", names.join("; ")),
        }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cpu => "CPU",
            Self::Elapsed => "elapsed",
            Self::Gpu => "GPU",
        })
    }
}

impl Change {
    fn title(&self) -> String {
        format!("{} ({})", self.name, self.kind).replace(char::is_control, "\u{fffd}")
    }

    fn line(&self, width: usize) -> String {
        let (title, Self { before_ms, after_ms, .. }) = (self.title(), self);
        let change = self.change.map(percent).unwrap_or_default();
        let interval = self.interval.map(|ends| ends.map(percent).join(" to ")).unwrap_or_default();
        let verdict = match self.verdict {
            Verdict::Slower => "SLOWER",
            Verdict::Faster => "faster",
            Verdict::Same => "",
            Verdict::Added => "added",
            Verdict::Removed => "removed",
        };
        format!(
            "{title:width$} {before_ms:9.3} {after_ms:9.3} {change:>8}  {interval:14} {verdict}"
        )
    }
}

fn percent(share: f64) -> String {
    format!("{:+}%", (share * 100.0).round() as i64)
}
