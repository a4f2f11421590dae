//! What a benchmark measured.

use bunraku::FrameStats;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::fmt;

/// The frame times and peak memory of one run, then the benchmark's own figures in the order given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    benchmark: String,
    median_ms: Option<f64>,
    p95_ms: Option<f64>,
    peak_rss_mib: Option<f64>,
    #[serde(flatten)]
    figures: Map<String, Value>,
}

const STANDARD_KEYS: [&str; 4] = ["benchmark", "median_ms", "p95_ms", "peak_rss_mib"];

impl Report {
    /// Summarises each frame's milliseconds, and reads the process's peak memory so far.
    pub fn new(name: impl Into<String>, frame_ms: &[f64]) -> Self {
        let mut sorted = frame_ms.to_vec();
        sorted.sort_by(f64::total_cmp);
        Self {
            benchmark: name.into(),
            median_ms: percentile(&sorted, 50),
            p95_ms: percentile(&sorted, 95),
            peak_rss_mib: read_peak_rss_mib(),
            figures: Map::new(),
        }
    }

    /// Adds a figure, or replaces the one with this key.
    ///
    /// # Panics
    /// If the key is one that every report has, or the value has no JSON form.
    #[must_use]
    pub fn with(mut self, key: impl Into<String>, value: impl Serialize) -> Self {
        let key = key.into();
        assert!(!STANDARD_KEYS.contains(&&*key), "every report has {key:?}; pick another key");
        let value = serde_json::to_value(value)
            .unwrap_or_else(|error| panic!("figure {key:?} has no JSON form: {error}"));
        self.figures.insert(key, value);
        self
    }

    /// The benchmark's name.
    pub fn name(&self) -> &str {
        &self.benchmark
    }

    /// The median frame; NaN (`null` in JSON) if there were no frames.
    pub fn median_ms(&self) -> f64 {
        self.median_ms.unwrap_or(f64::NAN)
    }

    /// The time that 95% of the frames kept within; NaN (`null` in JSON) if there were none.
    pub fn p95_ms(&self) -> f64 {
        self.p95_ms.unwrap_or(f64::NAN)
    }

    /// The most memory that the process had resident. It is known on Linux only.
    pub fn peak_rss_mib(&self) -> Option<f64> {
        self.peak_rss_mib
    }

    /// One of the benchmark's own figures.
    pub fn figure(&self, key: &str) -> Option<&Value> {
        self.figures.get(key)
    }

    /// One JSON object on one line.
    pub fn to_json(&self) -> String {
        Value::Object(self.entries()).to_string()
    }

    fn entries(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(entries)) => entries,
            _ => unreachable!("a report holds only JSON values under text keys"),
        }
    }
}

/// One line for each figure, with the values in a column.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.entries();
        let width = entries.keys().map(|key| key.chars().count()).max().unwrap_or(0);
        let line = |(key, value)| format!("{key:width$}  {}", as_text(value));
        f.write_str(&entries.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

fn as_text(value: &Value) -> String {
    match (value, value.as_f64()) {
        (Value::String(text), _) => text.clone(),
        (Value::Null, _) => "-".to_owned(),
        (_, Some(number)) if value.is_f64() => {
            // Three decimals, or as many more as it takes to show three digits.
            let decimals = (3..9).find(|&n| number.abs() * 10_f64.powi(n) >= 100.0).unwrap_or(3);
            format!("{number:.*}", decimals as usize)
        }
        _ => value.to_string(),
    }
}

/// The median milliseconds of the passes of each name in the last frame.
pub(crate) fn pass_ms<'a>(
    frames: impl Iterator<Item = &'a FrameStats> + Clone,
) -> Map<String, Value> {
    let median = |name: &str| {
        let time = |stats: &FrameStats| {
            stats.passes.iter().filter(|it| it.name == name).map(|it| it.gpu_ms).sum()
        };
        Report::new("", &Vec::from_iter(frames.clone().map(time))).median_ms()
    };
    let passes = frames.clone().last().into_iter().flat_map(|last| &last.passes);
    passes.map(|it| (it.name.clone(), ((median(&it.name) * 1e3).round() / 1e3).into())).collect()
}

/// The nearest rank, as the Bevy peer takes it.
fn percentile(sorted: &[f64], percent: usize) -> Option<f64> {
    (sorted.len() * percent).div_ceil(100).checked_sub(1).map(|rank| sorted[rank])
}

fn read_peak_rss_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kib / 1024.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_take_the_nearest_rank() {
        for (frames, median, p95) in
            [(1, 1.0, 1.0), (2, 1.0, 2.0), (21, 11.0, 20.0), (60, 30.0, 57.0)]
        {
            let frame_ms: Vec<_> = (1..=frames).rev().map(f64::from).collect();
            let report = Report::new("test", &frame_ms);
            assert_eq!((report.median_ms(), report.p95_ms()), (median, p95));
        }
        assert!(Report::new("test", &[]).to_json().contains(r#""median_ms":null"#));
    }

    #[test]
    fn json_keeps_the_order_and_reads_back() {
        let report = Report::new("test", &[2.5]).with("zebras", 3).with("apes", ["a\"b"]);
        let json = report.to_json();
        assert!(
            json.starts_with(r#"{"benchmark":"test","median_ms":2.5,"p95_ms":2.5,"peak_rss_mib":"#)
        );
        assert!(json.ends_with(r#","zebras":3,"apes":["a\"b"]}"#), "{json}");
        let read: Report = serde_json::from_str(&json).unwrap();
        assert_eq!((read.median_ms(), read.figure("zebras")), (2.5, Some(&3.into())));
        assert_eq!(report.peak_rss_mib().is_some_and(|mib| mib > 0.5), cfg!(target_os = "linux"));
    }

    #[test]
    fn text_is_aligned() {
        let text = Report::new("test", &[0.012_34]).with("count", 7).to_string();
        assert!(text.starts_with("benchmark     test\nmedian_ms     0.0123\n"), "{text}");
        assert!(text.ends_with("\ncount         7"), "{text}");
    }
}
