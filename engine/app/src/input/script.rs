//! Input that is written down.

use super::{Button, InputEvent, Recording};
use crate::{Result, error::suggestion, nearest_tick, versioned::VersionedFile};
use serde::Deserialize;
use std::path::Path;
use toml::Spanned;

pub(super) const VERSION: u32 = 1;

/// Events and the real times at which they happen.
///
/// ```toml
/// version = 1
/// events = [
///     { time = 0.5, press = "W" },
///     { time = 1.0, cursor = [0.5, 0.25] },
///     { time = 1.5, wheel = -2 },
///     { time = 2.0, release = "W" },
/// ]
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputScript {
    /// By tick, counted from 0. Events of one tick keep their order.
    pub(super) events: Vec<(u64, InputEvent)>,
    pub(super) recording: Option<Recording>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScriptFile {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    events: Vec<Spanned<EventRow>>,
    recording: Option<Recording>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EventRow {
    time: f64,
    press: Option<String>,
    release: Option<String>,
    cursor: Option<Vec<f32>>,
    wheel: Option<f32>,
}

impl InputScript {
    /// Reads a script.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let file = VersionedFile::open(path.as_ref(), VERSION)?;
        let ScriptFile { events, recording, .. } = file.parse()?;
        let mut script = Self { events: Vec::new(), recording };
        for row in events {
            let event = row
                .get_ref()
                .event()
                .map_err(|problem| file.error_at(row.span().start, problem))?;
            script.push(row.get_ref().time, event);
        }
        Ok(script)
    }

    /// Adds an event at the tick nearest to `seconds`.
    pub fn push(&mut self, seconds: f64, event: InputEvent) -> &mut Self {
        let tick = nearest_tick(seconds);
        self.events.insert(self.events.partition_point(|(other, _)| *other <= tick), (tick, event));
        self
    }

    /// How the game was set up and how long it ran, if this script was recorded from one.
    pub fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }

    pub(crate) fn events_at(&self, tick: u64) -> impl Iterator<Item = InputEvent> {
        let later = &self.events[self.events.partition_point(|(other, _)| *other < tick)..];
        later.iter().take_while(move |(other, _)| *other == tick).map(|(_, event)| *event)
    }
}

impl EventRow {
    fn event(&self) -> Result<InputEvent, String> {
        if !self.time.is_finite() || self.time < 0.0 {
            return Err(format!("time is {}; give seconds from 0 on", self.time));
        }
        if !self.cursor.iter().flatten().chain(&self.wheel).all(|number| number.is_finite()) {
            return Err("a number is not finite; give a plain one".into());
        }
        match (&self.press, &self.release, self.cursor.as_deref(), self.wheel) {
            (Some(name), None, None, None) => button(name).map(InputEvent::Press),
            (None, Some(name), None, None) => button(name).map(InputEvent::Release),
            (None, None, Some(&[x, y]), None) => Ok(InputEvent::Cursor([x, y].into())),
            (None, None, Some(_), None) => {
                Err("give the cursor as two numbers, as in [0.5, 0.25]".into())
            }
            (None, None, None, Some(notches)) => Ok(InputEvent::Wheel(notches)),
            _ => Err("give each event exactly one of press, release, cursor and wheel".into()),
        }
    }
}

fn button(name: &str) -> Result<Button, String> {
    Button::from_name(name.trim()).ok_or_else(|| {
        let hint = suggestion(name, Button::ALL.iter().map(|button| button.name()));
        format!(
            "{name:?} is no button; {hint}Names are like W, Digit1, Space, LeftShift and MouseLeft"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(events: &str) -> Result<InputScript> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(
            folder.path().join("walk.toml"),
            format!("version = 1\nevents = [\n{events}\n]"),
        )
        .unwrap();
        InputScript::load(folder.path().join("walk.toml"))
    }

    #[test]
    fn events_are_sorted_into_ticks_and_keep_their_order_within_one() {
        let script = load(
            r#"{ time = 1, wheel = 2 }, { time = 0.5, press = "w" }, { time = 0.501, release = "W" }"#,
        );
        let script = script.unwrap();
        let at = |tick| script.events_at(tick).collect::<Vec<_>>();
        assert_eq!(at(30), [InputEvent::Press(Button::W), InputEvent::Release(Button::W)]);
        assert_eq!((at(31), at(60)), (vec![], vec![InputEvent::Wheel(2.0)]));
    }

    #[test]
    fn a_wrong_event_is_refused_with_its_line() {
        for (event, wanted) in [
            (r#"{ time = 0, press = "Spcae" }"#, "did you mean \"Space\""),
            (r#"{ time = -1, press = "W" }"#, "from 0 on"),
            (r#"{ time = 0, press = "W", wheel = 1 }"#, "exactly one"),
            ("{ time = 0, cursor = [0, 1, 2] }", "two numbers"),
            ("{ time = 0, wheel = nan }", "not finite"),
            (r#"{ time = 0, pres = "W" }"#, "unknown field"),
        ] {
            let message = load(event).unwrap_err().to_string();
            assert!(message.contains("walk.toml: line 3") && message.contains(wanted), "{message}");
        }
    }
}
