//! Writes a script, one event to a line.

use super::{InputEvent, InputScript, Recording, bindings::Table, script::VERSION};
use crate::{
    Result,
    clocks::RATE,
    versioned::{quoted, text_lines},
};
use glam::Vec2;
use std::path::Path;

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
    let pair = |to: Vec2| format!("[{:?}, {:?}]", to.x, to.y);
    let within_one = |to: Vec2| pair(to.clamp(Vec2::NEG_ONE, Vec2::ONE));
    let what = match event {
        InputEvent::Press(button) => format!("press = \"{}\"", button.name()),
        InputEvent::Release(button) => format!("release = \"{}\"", button.name()),
        InputEvent::Cursor(to) => format!("cursor = {}", pair(to)),
        InputEvent::Wheel(notches) => format!("wheel = {notches:?}"),
        InputEvent::LeftStick(to) => format!("left_stick = {}", within_one(to)),
        InputEvent::RightStick(to) => format!("right_stick = {}", within_one(to)),
        InputEvent::LeftTrigger(to) => format!("left_trigger = {:?}", to.clamp(0.0, 1.0)),
        InputEvent::RightTrigger(to) => format!("right_trigger = {:?}", to.clamp(0.0, 1.0)),
        InputEvent::Picture { size, scale } => format!("picture = {size}, scale = {scale:?}"),
        InputEvent::Repeat(button) => format!("repeat = \"{}\"", button.name()),
        InputEvent::Text(letter) => format!("text = {}", quoted(&letter.to_string())),
        InputEvent::DropFile(path) => format!("drop = {}", quoted(&path.to_string_lossy())),
        InputEvent::FocusLost => "focus = false".into(),
        InputEvent::Action(name, to) => {
            format!("action = {}, value = {}", quoted(name), within_one(to))
        }
    };
    format!("    {{ time = {:.3}, {what} }},\n", tick as f64 / RATE)
}

fn recording_tables(recording: &Recording) -> String {
    let Recording { scene, seed, ticks, settings, bindings, saves, state } = recording;
    let tables = [
        ("settings", text_lines(settings)),
        ("bindings", bindings_lines(bindings)),
        ("saves", text_lines(saves)),
        ("state", text_lines(state)),
    ];
    let tables = tables.iter().filter(|(_, lines)| !lines.is_empty());
    let tables: String =
        tables.map(|(name, lines)| format!("\n[recording.{name}]\n{lines}")).collect();
    format!("\n[recording]\nscene = {}\nseed = {seed}\nticks = {ticks}\n{tables}", quoted(scene))
}

pub(super) fn bindings_lines(table: &Table) -> String {
    let line = |(control, buttons): (&String, &Vec<super::Button>)| {
        let names: Vec<_> = buttons.iter().map(|button| quoted(button.name())).collect();
        format!("{} = [{}]\n", quoted(control), names.join(", "))
    };
    table.iter().map(line).collect()
}
