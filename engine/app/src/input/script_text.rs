//! Writes a script, one event to a line.

use super::{InputEvent, InputScript, Recording, script::VERSION};
use crate::{Result, clocks::RATE};
use std::{collections::BTreeMap, path::Path};

impl InputScript {
    /// Writes it so that [`Self::load`] gives back an equal script. The file is replaced whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let events: String = self.events.iter().map(|(tick, event)| row(*tick, *event)).collect();
        let recording = self.recording.as_ref().map(recording_tables).unwrap_or_default();
        let text = format!("version = {VERSION}\nevents = [\n{events}]\n{recording}");
        Ok(bunraku_assets::write_file(path.as_ref(), text.as_bytes())?)
    }
}

fn row(tick: u64, event: InputEvent) -> String {
    let what = match event {
        InputEvent::Press(button) => format!("press = \"{}\"", button.name()),
        InputEvent::Release(button) => format!("release = \"{}\"", button.name()),
        InputEvent::Cursor(to) => format!("cursor = [{:?}, {:?}]", to.x, to.y),
        InputEvent::Wheel(notches) => format!("wheel = {notches:?}"),
    };
    format!("    {{ time = {:.3}, {what} }},\n", tick as f64 / RATE)
}

fn recording_tables(recording: &Recording) -> String {
    let Recording { scene, seed, ticks, settings, state } = recording;
    let (scene, settings, state) =
        (quoted(scene), table("settings", settings), table("state", state));
    format!("\n[recording]\nscene = {scene}\nseed = {seed}\nticks = {ticks}\n{settings}{state}")
}

fn table(name: &str, entries: &BTreeMap<String, String>) -> String {
    let line = |(key, value): (&String, &String)| format!("{} = {}\n", quoted(key), quoted(value));
    let lines: String = entries.iter().map(line).collect();
    if lines.is_empty() { lines } else { format!("\n[recording.{name}]\n{lines}") }
}

/// A TOML string on one line, which can also be a key.
fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04X}", letter as u32),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
