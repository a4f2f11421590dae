//! What the player does, and how it changes the [`Input`].

use super::{Button, Input, analog::Analog};
use glam::{UVec2, Vec2};
use std::path::Path;

const SHORTCUT_KEYS: [Button; 4] =
    [Button::LeftControl, Button::RightControl, Button::LeftSuper, Button::RightSuper];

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
    /// The left stick is here now, before its dead zone. Each axis runs from -1 to 1, with +Y up.
    LeftStick(Vec2),
    /// The right stick is here now.
    RightStick(Vec2),
    /// The left trigger is pulled this far, from 0 to 1, before its dead zone.
    LeftTrigger(f32),
    /// The right trigger is pulled this far.
    RightTrigger(f32),
    /// The window changed its size, or moved to another display.
    Picture {
        /// In pixels.
        size: UVec2,
        /// The display's pixels for each logical one.
        scale: f32,
    },
    /// The player turned to another window, which releases all that is held.
    FocusLost,
    /// Holds the action of this name at a value, whatever it is bound to. A button and an axis
    /// take the X.
    Action(&'static str, Vec2),
    /// A key is held so long that the system repeats it. Only tools see this.
    Repeat(Button),
    /// The player typed this, in the keyboard's own layout. It follows its key's press or repeat.
    Text(char),
    /// A file was dropped on the window. [`Self::drop_file`] makes one of any path.
    DropFile(&'static Path),
}

impl InputEvent {
    /// A [`Self::DropFile`]. Events are plain values, so the path stays in memory for good.
    pub fn drop_file(path: impl AsRef<Path>) -> Self {
        Self::DropFile(Box::leak(path.as_ref().into()))
    }

    pub(super) fn is_finite(self) -> bool {
        match self {
            Self::Press(_) | Self::Release(_) | Self::FocusLost => true,
            Self::Repeat(_) | Self::Text(_) | Self::DropFile(_) => true,
            Self::Cursor(to) | Self::LeftStick(to) | Self::RightStick(to) | Self::Action(_, to) => {
                to.is_finite()
            }
            Self::Wheel(number)
            | Self::LeftTrigger(number)
            | Self::RightTrigger(number)
            | Self::Picture { scale: number, .. } => number.is_finite(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Picture {
    pub(super) size: UVec2,
    pub(super) scale: f32,
}

impl Default for Picture {
    fn default() -> Self {
        Self { size: UVec2::new(1280, 720), scale: 1.0 }
    }
}

impl Input {
    pub(super) fn apply(&mut self, event: InputEvent) {
        match event {
            InputEvent::Press(button) => self.change(|it| it.down |= button.bit()),
            InputEvent::Release(button) => self.change(|it| it.down &= !button.bit()),
            InputEvent::Cursor(to) => {
                let motion = to - self.cursor.replace(to).unwrap_or(to);
                self.changes.iter_mut().for_each(|changes| changes.cursor_motion += motion);
            }
            InputEvent::Wheel(notches) => self.turn_wheel(notches),
            InputEvent::LeftStick(to) => self.change(|it| it.analog.move_stick(0, to)),
            InputEvent::RightStick(to) => self.change(|it| it.analog.move_stick(1, to)),
            InputEvent::LeftTrigger(to) => self.change(|it| it.analog.pull_trigger(0, to)),
            InputEvent::RightTrigger(to) => self.change(|it| it.analog.pull_trigger(1, to)),
            // A minimised window has no area, and nobody wants to lay out for that.
            InputEvent::Picture { size, scale } if size.min_element() == 0 || scale <= 0.0 => {}
            InputEvent::Picture { size, scale } => self.picture = Picture { size, scale },
            InputEvent::FocusLost => self.lose_focus(),
            InputEvent::Action(name, value) => self.change(|it| {
                it.driven.retain(|(other, _)| *other != name);
                it.driven.push((name, value));
            }),
            InputEvent::Repeat(_) => {}
            // With one of these, a letter is a shortcut.
            InputEvent::Text(_) if SHORTCUT_KEYS.iter().any(|key| self.down & key.bit() != 0) => {}
            InputEvent::Text(letter) => {
                self.changes.iter_mut().for_each(|changes| changes.typed.push(letter));
            }
            InputEvent::DropFile(path) => {
                self.changes.iter_mut().for_each(|changes| changes.dropped_files.push(path));
            }
        }
    }

    fn turn_wheel(&mut self, notches: f32) {
        if self.capturing().is_none() {
            self.changes.iter_mut().for_each(|changes| changes.wheel += notches);
        }
        if notches != 0.0 {
            let button = if notches > 0.0 { Button::WheelUp } else { Button::WheelDown };
            self.apply(InputEvent::Press(button));
            self.apply(InputEvent::Release(button));
        }
    }

    fn lose_focus(&mut self) {
        self.cancel_capture();
        self.change(|it| {
            it.down = 0;
            it.analog = Analog::new(it.analog.settings);
            it.driven.clear();
        });
        self.changes.iter_mut().for_each(|changes| changes.has_lost_focus = true);
    }

    /// Makes a change to what is down, and notes the presses and releases that follow from it.
    fn change(&mut self, make: impl FnOnce(&mut Self)) {
        let rows = 0..self.bindings.rows.len();
        let rows_before: Vec<_> = rows.map(|row| self.is_row_held(row)).collect();
        let (before, raw_before) = (self.held(), self.all_down());
        make(self);
        let raw = self.all_down();
        self.capture.hidden &= raw;
        for button in Button::in_set(raw & !raw_before) {
            self.uses_gamepad = button.is_gamepad();
            self.offer_to_capture(button);
        }

        let after = self.held();
        for changes in &mut self.changes {
            changes.pressed |= after & !before;
            changes.released |= before & !after;
        }
        for (row, was_held) in rows_before.into_iter().enumerate() {
            let edge = (row, self.is_row_held(row));
            for changes in &mut self.changes {
                if edge.1 != was_held && !changes.edges.contains(&edge) {
                    changes.edges.push(edge);
                }
            }
        }
    }
}
