//! Keys, the mouse and gamepads. Events take effect on real ticks, so a script replays them exactly.

mod action;
mod analog;
mod bindings;
mod bindings_file;
mod button;
mod capture;
mod event;
mod feed;
mod recording;
mod script;
mod script_text;
#[cfg(test)]
mod tests;

pub use action::{Action, Control};
pub use analog::InputSettings;
pub use bindings::{Bindings, Rebound};
pub use button::Button;
pub use event::InputEvent;
pub(crate) use feed::Feed;
pub use recording::{InputRecorder, Recording};
pub use script::InputScript;

use action::Named;
use analog::Analog;
use capture::Capture;
use event::Picture;
use glam::{UVec2, Vec2};
use std::path::Path;

/// The three rates at which systems run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Phase {
    #[default]
    Tick,
    Step,
    Frame,
}

/// What happened since a phase last ran.
#[derive(Clone, Debug, Default)]
struct Changes {
    pressed: u128,
    released: u128,
    /// Indices into the bindings' rows, and whether each went down or came up.
    edges: Vec<(usize, bool)>,
    cursor_motion: Vec2,
    wheel: f32,
    has_lost_focus: bool,
    typed: String,
    dropped_files: Vec<&'static Path>,
}

/// The state of the keys, the mouse and the gamepads, and of the [`Action`]s that they are bound
/// to. A system sees each change once, whatever its stage: "since" below means since that stage
/// last ran. Asking for an action that was never added panics.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// Held by [`InputEvent::Press`], as opposed to a stick or a trigger.
    down: u128,
    analog: Analog,
    /// What scripts hold actions at.
    driven: Vec<(&'static str, Vec2)>,
    cursor: Option<Vec2>,
    picture: Picture,
    uses_gamepad: bool,
    bindings: Bindings,
    capture: Capture,
    changes: [Changes; 3],
    phase: Phase,
}

impl Input {
    /// Whether the button, or any button of the action, is down.
    #[track_caller]
    pub fn is_held(&self, control: impl Control) -> bool {
        match control.named() {
            Named::Button(button) => self.held() & button.bit() != 0,
            Named::Action(name) => self.bindings.rows_of(name).any(|row| self.is_row_held(row)),
        }
    }

    /// Whether it went down since, even if it is up again.
    #[track_caller]
    pub fn was_pressed(&self, control: impl Control) -> bool {
        self.has_changed(control.named(), true)
    }

    /// Whether it came up since.
    #[track_caller]
    pub fn was_released(&self, control: impl Control) -> bool {
        self.has_changed(control.named(), false)
    }

    /// How far it is pressed, from 0 to 1. Only triggers and sticks give the values between.
    #[track_caller]
    pub fn amount(&self, control: impl Control) -> f32 {
        match control.named() {
            Named::Button(button) if self.capture.hides(button) => 0.0,
            Named::Button(button) if self.down & button.bit() != 0 => 1.0,
            Named::Button(button) => self.analog.amount(button),
            Named::Action(name) => {
                self.bindings.rows_of(name).map(|row| self.row_amount(row)).fold(0.0, f32::max)
            }
        }
    }

    /// The value of an [`Action::axis`], from -1 to 1.
    #[track_caller]
    pub fn axis(&self, action: &str) -> f32 {
        self.sum_of(action).x
    }

    /// The value of an [`Action::axis_2d`]: +Y is up, and its length is at most 1.
    #[track_caller]
    pub fn axis_2d(&self, action: &str) -> Vec2 {
        self.sum_of(action).clamp_length_max(1.0)
    }

    /// The left stick, outside its dead zone: +Y is up, and its length is at most 1.
    pub fn left_stick(&self) -> Vec2 {
        self.stick(Button::LEFT_STICK)
    }

    /// As [`Self::left_stick`].
    pub fn right_stick(&self) -> Vec2 {
        self.stick(Button::RIGHT_STICK)
    }

    /// Where the cursor is, as in [`InputEvent::Cursor`], once it has been seen.
    pub fn cursor(&self) -> Option<Vec2> {
        self.cursor
    }

    /// How far it moved since, in the same units.
    pub fn cursor_motion(&self) -> Vec2 {
        self.changes().cursor_motion
    }

    /// The notches that the wheel turned since.
    pub fn wheel(&self) -> f32 {
        self.changes().wheel
    }

    /// What the player typed since, in the keyboard's own layout and with its repeats.
    pub fn typed(&self) -> &str {
        &self.changes().typed
    }

    /// The files that were dropped on the window since.
    pub fn dropped_files(&self) -> &[&Path] {
        &self.changes().dropped_files
    }

    /// The picture's size in pixels, for layout and picking. While a recording plays, this is the
    /// recorded size, whatever the size of the window.
    pub fn picture_size(&self) -> UVec2 {
        self.picture.size
    }

    /// The display's pixels for each logical one, such as 2 on a dense screen. It is recorded too.
    pub fn display_scale(&self) -> f32 {
        self.picture.scale
    }

    /// Whether the player turned to another window since. That released all that was held.
    pub fn lost_focus(&self) -> bool {
        self.changes().has_lost_focus
    }

    /// Whether the last press was a gamepad's, so that hints can name the right buttons.
    pub fn uses_gamepad(&self) -> bool {
        self.uses_gamepad
    }

    /// Which buttons do what.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// The bindings, to change. [`Context::save_bindings`](crate::Context::save_bindings) keeps them.
    pub fn bindings_mut(&mut self) -> &mut Bindings {
        &mut self.bindings
    }

    /// What the next scene starts with: the same hands on the same keys, and no actions yet.
    pub(crate) fn for_next_scene(&self) -> Self {
        Self {
            bindings: self.bindings.for_next_scene(),
            capture: self.capture.for_next_scene(),
            changes: Default::default(),
            ..self.clone()
        }
    }

    pub(crate) fn enter(&mut self, phase: Phase) {
        self.phase = phase;
    }

    pub(crate) fn forget(&mut self, phase: Phase) {
        let changes = &mut self.changes[phase as usize];
        changes.edges.clear();
        *changes = Changes { edges: std::mem::take(&mut changes.edges), ..Changes::default() };
    }

    fn changes(&self) -> &Changes {
        &self.changes[self.phase as usize]
    }

    /// The buttons that are down, as systems see them.
    fn held(&self) -> u128 {
        self.all_down() & !self.capture.hidden
    }

    fn all_down(&self) -> u128 {
        self.down | self.analog.held()
    }

    #[track_caller]
    fn has_changed(&self, control: Named<'_>, went_down: bool) -> bool {
        let Changes { pressed, released, edges, .. } = self.changes();
        match control {
            Named::Button(button) => {
                (if went_down { pressed } else { released }) & button.bit() != 0
            }
            Named::Action(name) => {
                self.bindings.rows_of(name).any(|row| edges.contains(&(row, went_down)))
            }
        }
    }

    fn is_row_held(&self, row: usize) -> bool {
        let held = self.held();
        self.bindings.rows[row].buttons.iter().any(|button| held & button.bit() != 0)
            || self.driven_amount(row) >= analog::PRESS_AT
    }

    fn row_amount(&self, row: usize) -> f32 {
        let amounts = self.bindings.rows[row].buttons.iter().map(|button| self.amount(*button));
        amounts.fold(self.driven_amount(row), f32::max)
    }

    fn driven_amount(&self, row: usize) -> f32 {
        let row = &self.bindings.rows[row];
        let driven = self.driven.iter().find(|(action, _)| *action == row.action);
        driven.map_or(0.0, |(_, value)| value.dot(row.direction).clamp(0.0, 1.0))
    }

    #[track_caller]
    fn sum_of(&self, action: &str) -> Vec2 {
        let pull = |row: usize| self.bindings.rows[row].direction * self.row_amount(row);
        self.bindings.rows_of(action).map(pull).sum()
    }

    fn stick(&self, directions: [Button; 4]) -> Vec2 {
        let [up, down, left, right] = directions.map(|button| self.amount(button));
        Vec2::new(right - left, up - down).clamp_length_max(1.0)
    }
}
