//! Reads and writes `profile.json`.

use super::{FrameTimes, Profile, Tables};
use bunraku::{Error, Result};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, path::Path};

pub(crate) const FILE_NAME: &str = "profile.json";
const FORMAT: &str = "bunraku-profile";
const VERSION: u32 = 1;
/// Some times the size of the longest capture.
const MAX_BYTES: usize = 1 << 30;
/// A day.
const MAX_MS: f64 = 86_400e3;

#[derive(Serialize)]
struct Stored<'a> {
    format: &'a str,
    version: u32,
    #[serde(flatten)]
    tables: &'a Tables,
}

#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<serde_json::Value>,
}

impl Profile {
    /// Reads a capture's folder, or the `profile.json` in it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let path = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
        let tables = read(&path).and_then(|bytes| parse(&bytes));
        tables.map(Self).map_err(|problem| Error::File { path, problem })
    }

    /// The text of `profile.json`.
    pub fn to_json(&self) -> String {
        let stored = Stored { format: FORMAT, version: VERSION, tables: &self.0 };
        serde_json::to_string(&stored).expect("every key is text") + "\n"
    }
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    const REPAIR: &str = "give a folder that `profile --out` wrote";
    bunraku::assets::read_file(path, MAX_BYTES)
        .map_err(|error| format!("{}; {}, or {REPAIR}", error.problem(), error.repair()))
}

fn parse(bytes: &[u8]) -> Result<Tables, String> {
    const FOREIGN: &str =
        "not a profile; give the profile.json that `profile` wrote, or its folder";
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let damaged = |fault: &dyn std::fmt::Display| format!("damaged: {fault}; capture it again");
    let header: Header = match serde_json::from_slice(bytes) {
        Ok(header) => header,
        Err(error) if error.is_data() || !bytes.trim_ascii().starts_with(b"{") => {
            return Err(FOREIGN.into());
        }
        Err(error) => return Err(damaged(&error)),
    };
    if header.format.as_deref() != Some(FORMAT) {
        return Err(FOREIGN.into());
    }
    match header.version {
        Some(version) if version == VERSION => {}
        Some(version) => {
            return Err(format!(
                "version {version} is unknown, and this engine reads up to {VERSION}; update the engine"
            ));
        }
        None => return Err(damaged(&"it has no version")),
    }
    let tables: Tables = serde_json::from_slice(bytes).map_err(|error| damaged(&error))?;
    check(&tables).map_err(|fault| damaged(&fault))?;
    Ok(tables)
}

fn check(tables: &Tables) -> Result<(), String> {
    let FrameTimes { frame_ms, cpu_ms, gpu_ms, driver_cpu_ms, yardstick_ms } = &tables.frames;
    let frames = frame_ms.len();
    let check_length = |place: &str, length| match length == frames {
        true => Ok(()),
        false => Err(format!("{place} has {length} entries for {frames} frames")),
    };
    let check_times = |place: &str, times: &[f64]| match times
        .iter()
        .position(|time| !(0.0..=MAX_MS).contains(time))
    {
        Some(frame) => Err(format!("{place} is {} in frame {frame}", times[frame])),
        None => check_length(place, times.len()),
    };
    if frames == 0 {
        return Err("it has no frames".into());
    }
    check_times("frame_ms", frame_ms)?;
    check_times("cpu_ms", cpu_ms)?;
    check_times("gpu_ms", gpu_ms)?;
    check_times("driver_cpu_ms", driver_cpu_ms)?;
    check_times("yardstick_ms", yardstick_ms)?;
    let mut seen = BTreeSet::new();
    let mut check_is_new = |place: String| match seen.insert(place.clone()) {
        true => Ok(place),
        false => Err(format!("{place} is listed twice")),
    };
    for zone in &tables.zones {
        let place = check_is_new(format!("zone {:?} of kind {:?}", zone.name, zone.kind))?;
        check_length(&format!("calls of {place}"), zone.calls.len())?;
        check_times(&format!("cpu_ms of {place}"), &zone.cpu_ms)?;
        check_times(&format!("wall_ms of {place}"), &zone.wall_ms)?;
    }
    for pass in &tables.passes {
        check_times(&check_is_new(format!("pass {:?}", pass.name))?, &pass.gpu_ms)?;
    }
    let mut counters = tables.counters.iter();
    counters.try_for_each(|(name, counts)| check_length(&format!("counter {name:?}"), counts.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the first release wrote it. Every later one must read it.
    const VERSION_1: &str = include_str!("version-1.json");

    fn load(text: &str) -> Result<Profile> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(FILE_NAME), text).unwrap();
        Profile::load(folder.path())
    }

    #[test]
    fn a_stored_profile_reads_and_writes_back() {
        let profile = load(&format!("\u{feff}{VERSION_1}")).unwrap();
        assert_eq!((profile.frame_count(), profile.setup().size), (2, [320, 180]));
        assert_eq!(profile.zones()[0].cpu_ms, [0.25, 0.5]);
        let value = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        assert_eq!(value(&profile.to_json()), value(VERSION_1));
    }

    #[test]
    fn damaged_and_foreign_files_are_refused_with_the_place() {
        let changed = |from, to| VERSION_1.replacen(from, to, 1);
        let pass = r#"{ "name": "opaque", "gpu_ms": [3.0, 4.0] }"#;
        let twice = format!("{pass}, {pass}");
        for (text, wanted) in [
            (String::new(), "not a profile"),
            ("<!doctype html>".into(), "not a profile"),
            ("[1, 2]".into(), "not a profile"),
            (r#"{"traceEvents": []}"#.into(), "not a profile"),
            (changed("\"version\": 1", "\"version\": 2"), "update the engine"),
            (changed("\"version\": 1,", ""), "no version"),
            (changed("\"driver\"", "\"diver\""), "missing field `driver` at line"),
            (changed("[0.25, 0.5]", "[0.25]"), "cpu_ms of zone \"circle\""),
            (changed("[0.25, 0.5]", "[0.25, -1]"), "is -1 in frame 1"),
            (changed("[5.0, 6.0]", "[]"), "no frames"),
            (changed("[12.0, 12.0]", "[]"), "counter \"draws\" has 0 entries"),
            (changed(pass, &twice), "listed twice"),
        ] {
            let message = load(&text).unwrap_err().to_string();
            assert!(message.contains(FILE_NAME) && message.contains(wanted), "{message}");
        }
        for end in 1..VERSION_1.trim_end().len() {
            assert!(parse(&VERSION_1.as_bytes()[..end]).unwrap_err().starts_with("damaged"));
        }
    }
}
