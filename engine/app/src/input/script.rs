//! Input that is written down.

use super::{Button, InputEvent, Recording, feed::is_picture};
use crate::{Result, nearest_tick, versioned::VersionedFile};
use glam::Vec2;
use serde::Deserialize;
use std::path::{Path, PathBuf};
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
    press: Option<Button>,
    release: Option<Button>,
    cursor: Option<Vec<f32>>,
    wheel: Option<f32>,
    left_stick: Option<Vec<f32>>,
    right_stick: Option<Vec<f32>>,
    left_trigger: Option<f32>,
    right_trigger: Option<f32>,
    picture: Option<Vec<u32>>,
    scale: Option<f32>,
    focus: Option<bool>,
    action: Option<String>,
    value: Option<ActionValue>,
    repeat: Option<Button>,
    text: Option<String>,
    drop: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a number, or two as in [0, 1]")]
enum ActionValue {
    One(f32),
    Two(Vec<f32>),
}

impl InputScript {
    /// Reads a script.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let file = VersionedFile::load(path.as_ref(), VERSION)?;
        let ScriptFile { events, recording, .. } = file.parse()?;
        let mut script = Self { events: Vec::new(), recording };
        for row in events {
            let event = row
                .get_ref()
                .event()
                .map_err(|problem| file.error_at(row.span().start, problem))?;
            let EventRow { time, text, .. } = row.get_ref();
            script.push(*time, event);
            for letter in text.iter().flat_map(|text| text.chars().skip(1)) {
                script.push(*time, InputEvent::Text(letter));
            }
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

    /// Whether it has neither events nor a recording.
    pub fn is_empty(&self) -> bool {
        self.events.is_empty() && self.recording.is_none()
    }

    pub(super) fn is_playing_at(&self, tick: u64) -> bool {
        self.events.last().is_some_and(|(last, _)| tick <= *last)
            || self.recording.as_ref().is_some_and(|recording| tick < recording.ticks)
    }

    /// Whether the script's picture stands in for the real one: from its first mention of a size
    /// to the end of the recording, or for good if it was written by hand.
    pub(super) fn fixes_picture_at(&self, tick: u64) -> bool {
        let mut so_far = self.events.iter().take_while(|(other, _)| *other <= tick);
        self.recording.as_ref().is_none_or(|recording| tick < recording.ticks)
            && so_far.any(|(_, event)| is_picture(event))
    }

    pub(crate) fn events_at(&self, tick: u64) -> impl Iterator<Item = InputEvent> {
        let later = &self.events[self.events.partition_point(|(other, _)| *other < tick)..];
        later.iter().take_while(move |(other, _)| *other == tick).map(|(_, event)| *event)
    }
}

impl EventRow {
    /// Of a text, this is the first letter.
    fn event(&self) -> Result<InputEvent, String> {
        if !self.time.is_finite() || self.time < 0.0 {
            return Err(format!("time is {}; give seconds from 0 on", self.time));
        }
        if self.scale.is_some() && self.picture.is_none() {
            return Err("a scale goes with a picture, as in picture = [1280, 720]".into());
        }
        if self.value.is_some() != self.action.is_some() {
            return Err("give an action with its value, as in action = \"jump\", value = 1".into());
        }
        let mut given = [
            self.press.map(|button| Ok(InputEvent::Press(button))),
            self.release.map(|button| Ok(InputEvent::Release(button))),
            self.cursor.as_deref().map(|to| pair(to).map(InputEvent::Cursor)),
            self.wheel.map(|notches| Ok(InputEvent::Wheel(notches))),
            self.left_stick.as_deref().map(|to| stick(to).map(InputEvent::LeftStick)),
            self.right_stick.as_deref().map(|to| stick(to).map(InputEvent::RightStick)),
            self.left_trigger.map(|to| trigger(to).map(InputEvent::LeftTrigger)),
            self.right_trigger.map(|to| trigger(to).map(InputEvent::RightTrigger)),
            self.picture.as_deref().map(|size| picture(size, self.scale.unwrap_or(1.0))),
            self.focus.map(focus),
            self.action.as_deref().zip(self.value.as_ref()).map(action),
            self.repeat.map(|button| Ok(InputEvent::Repeat(button))),
            self.text.as_deref().map(first_letter),
            self.drop.as_deref().map(|path| Ok(InputEvent::drop_file(path))),
        ]
        .into_iter()
        .flatten();
        match (given.next().transpose()?, given.next()) {
            (Some(event), None) if event.is_finite() => Ok(event),
            (Some(_), None) => Err("a number is not finite; give a plain one".into()),
            _ => Err("give each event exactly one of press, release, cursor, wheel, left_stick, \
                      right_stick, left_trigger, right_trigger, picture, focus, action, repeat, \
                      text and drop"
                .into()),
        }
    }
}

fn pair(numbers: &[f32]) -> Result<Vec2, String> {
    let pair = <[f32; 2]>::try_from(numbers).map_err(|_| "give two numbers, as in [0.5, 0.25]");
    Ok(pair?.into())
}

fn stick(numbers: &[f32]) -> Result<Vec2, String> {
    let within = Some(pair(numbers)?).filter(|to| to.abs().cmple(Vec2::ONE).all());
    within.ok_or_else(|| "give numbers from -1 to 1".into())
}

fn trigger(pull: f32) -> Result<f32, String> {
    (0.0..=1.0).contains(&pull).then_some(pull).ok_or_else(|| "give a pull from 0 to 1".into())
}

fn picture(size: &[u32], scale: f32) -> Result<InputEvent, String> {
    match *size {
        [width, height] if width.min(height) > 0 && scale > 0.0 => {
            Ok(InputEvent::Picture { size: [width, height].into(), scale })
        }
        _ => Err("give a size and a scale above 0, as in picture = [1280, 720], scale = 2".into()),
    }
}

fn first_letter(text: &str) -> Result<InputEvent, String> {
    match text.chars().next() {
        Some(letter) if !text.contains(char::is_control) => Ok(InputEvent::Text(letter)),
        _ => Err("give a text of one or more letters, and press keys such as Enter".into()),
    }
}

fn focus(has_focus: bool) -> Result<InputEvent, String> {
    let lost = (!has_focus).then_some(InputEvent::FocusLost);
    lost.ok_or_else(|| "gaining the focus changes nothing; leave this event out".into())
}

fn action((name, value): (&str, &ActionValue)) -> Result<InputEvent, String> {
    let value = match value {
        ActionValue::One(x) => stick(&[*x, 0.0])?,
        ActionValue::Two(numbers) => stick(numbers)?,
    };
    Ok(InputEvent::Action(bunraku_zones::intern(name), value))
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
    fn typing_and_dropped_files_reach_the_game_and_are_saved() {
        let script = load(
            r#"{ time = 0, text = "é \"" }, { time = 0, repeat = "A" }, { time = 0, drop = 'a\b.glb' },
               { time = 0, press = "LeftControl" }, { time = 0, text = "z" }"#,
        );
        let (script, folder) = (script.unwrap(), tempfile::tempdir().unwrap());
        script.save(folder.path().join("again.toml")).unwrap();
        assert_eq!(InputScript::load(folder.path().join("again.toml")).unwrap(), script);

        let (mut app, (sender, seen)) = (crate::App::new(), std::sync::mpsc::channel());
        let listen = crate::System::new("listen", move |game| {
            let input = &game.input;
            sender.send(format!("{} {}", input.typed(), input.dropped_files().len())).unwrap();
        });
        app.add_system(crate::Stage::Input, listen).set_input_script(script);
        app.advance_to_tick(2).unwrap();
        assert_eq!(Vec::from_iter(seen.try_iter()), ["é \" 1", " 0"]);
    }

    #[test]
    fn a_wrong_event_is_refused_with_its_line() {
        for (event, wanted) in [
            (r#"{ time = 0, press = "Spcae" }"#, "did you mean \"Space\""),
            (r#"{ time = -1, press = "W" }"#, "from 0 on"),
            (r#"{ time = 0, press = "W", wheel = 1 }"#, "exactly one"),
            ("{ time = 0, cursor = [0, 1, 2] }", "two numbers"),
            ("{ time = 0, left_stick = [0, 100] }", "from -1 to 1"),
            ("{ time = 0, right_trigger = -0.5 }", "from 0 to 1"),
            ("{ time = 0, picture = [0, 4] }", "above 0"),
            ("{ time = 0, wheel = 1, scale = 2 }", "goes with a picture"),
            ("{ time = 0, focus = true }", "leave this event out"),
            (r#"{ time = 0, action = "jump" }"#, "with its value"),
            (r#"{ time = 0, action = "jump", value = "on" }"#, "give a number"),
            (r#"{ time = 0, text = "" }"#, "one or more letters"),
            (r#"{ time = 0, text = "a\n" }"#, "press keys such as Enter"),
            ("{ time = 0, wheel = nan }", "not finite"),
            (r#"{ time = 0, pres = "W" }"#, "unknown field"),
        ] {
            let message = load(event).unwrap_err().to_string();
            assert!(message.contains("walk.toml: line 3") && message.contains(wanted), "{message}");
        }
    }
}
