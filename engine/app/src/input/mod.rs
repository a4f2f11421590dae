//! Keys and the mouse. Events take effect on real ticks, so a script replays them exactly.

mod button;
mod recording;
mod script;
mod script_text;

pub use button::Button;
pub use recording::{InputRecorder, Recording};
pub use script::InputScript;

use glam::Vec2;

/// One thing that the player did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputEvent {
    /// A button went down.
    Press(Button),
    /// A button came up.
    Release(Button),
    /// The cursor is here now: (0, 0) is the picture's upper left and (1, 1) its lower right.
    Cursor(Vec2),
    /// The wheel turned this many notches away from the player.
    Wheel(f32),
}

/// The three rates at which systems run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Phase {
    #[default]
    Tick,
    Step,
    Frame,
}

/// What happened since a phase last ran.
#[derive(Clone, Copy, Debug, Default)]
struct Changes {
    pressed: u128,
    released: u128,
    cursor_motion: Vec2,
    wheel: f32,
}

/// The state of the keys and the mouse. A system sees each change once, whatever its stage:
/// "since" below means since that stage last ran.
#[derive(Clone, Debug, Default)]
pub struct Input {
    held: u128,
    cursor: Option<Vec2>,
    changes: [Changes; 3],
    phase: Phase,
}

impl Input {
    /// Whether the button is down.
    pub fn is_held(&self, button: Button) -> bool {
        self.held & button.bit() != 0
    }

    /// Whether it went down since, even if it is up again.
    pub fn was_pressed(&self, button: Button) -> bool {
        self.changes().pressed & button.bit() != 0
    }

    /// Whether it came up since.
    pub fn was_released(&self, button: Button) -> bool {
        self.changes().released & button.bit() != 0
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

    pub(crate) fn apply(&mut self, event: InputEvent) {
        let mut new = Changes::default();
        match event {
            InputEvent::Press(button) => new.pressed = button.bit() & !self.held,
            InputEvent::Release(button) => new.released = button.bit() & self.held,
            InputEvent::Cursor(to) => {
                new.cursor_motion = to - self.cursor.replace(to).unwrap_or(to);
            }
            InputEvent::Wheel(notches) => new.wheel = notches,
        }
        self.held ^= new.pressed | new.released;
        for changes in &mut self.changes {
            changes.pressed |= new.pressed;
            changes.released |= new.released;
            changes.cursor_motion += new.cursor_motion;
            changes.wheel += new.wheel;
        }
    }

    pub(crate) fn enter(&mut self, phase: Phase) {
        self.phase = phase;
    }

    pub(crate) fn forget(&mut self, phase: Phase) {
        self.changes[phase as usize] = Changes::default();
    }

    fn changes(&self) -> &Changes {
        &self.changes[self.phase as usize]
    }
}
