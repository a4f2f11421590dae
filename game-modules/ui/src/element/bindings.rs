//! The game's actions on the screen: prompts, and the list in which players rebind them.

use super::Element;
use crate::tree::{Role, Skin};
use bunraku::{Input, prelude::*};
use std::fmt::{self, Display, Write};

impl Element {
    /// Adds the key that a control is bound to, or its gamepad button while the player uses one.
    /// `control` is a button action, or a direction of an axis such as `move.up`.
    pub fn key_for(&self, input: &Input, control: &str) -> Self {
        let buttons = input.bindings().buttons(control);
        let fitting = buttons.iter().find(|it| it.is_gamepad() == input.uses_gamepad());
        fitting.or(buttons.first()).map_or_else(|| self.keycap('?'), |button| self.cap(*button))
    }

    /// Adds a list of the game's controls, and a button that resets them. Choosing a control binds
    /// the next press to it. Each change is saved, and the list has then [`Self::changed`].
    pub fn bindings(&self, game: &mut Context) -> Self {
        let whole = self.column();
        if let Some(problem) = game.input.bindings().file_problem() {
            whole.text(problem).color(crate::Color::RED).set(|it| it.lettering.ratio = Some(0.8));
        }
        let rebound = game.input.take_captured();
        if let Some(other) = rebound.and_then(|it| it.taken_from) {
            self.toast(format_args!("That button was taken from “{}”", Words(other)));
        }

        let (list, mut chosen) = (whole.list().gap(5.0), None);
        for control in game.input.bindings().controls() {
            let (row, _) = list.control(Role::Button, Skin::Field, Words(control));
            row.padding(16.0, 6.0).gap(6.0);
            let buttons = game.input.bindings().buttons(control);
            if game.input.capturing() == Some(control) {
                let prompt = row.text("Press a button…").padding(0.0, 1.15);
                prompt.set(|node| node.skin = Skin::Accent);
            } else if buttons.is_empty() {
                row.text("Not bound").padding(0.0, 1.15).opacity(0.5);
            } else {
                let (keys, pads) = (buttons.iter(), buttons.iter().filter(|it| it.is_gamepad()));
                for button in keys.filter(|it| !it.is_gamepad()).chain(pads) {
                    row.cap(*button);
                }
            }
            chosen = chosen.or(row.clicked().then_some(control));
        }
        if let Some(Err(error)) = chosen.map(|control| game.input.capture(control)) {
            self.toast(error);
        }

        let is_reset = whole.button("Reset to defaults").clicked();
        if is_reset {
            game.input.bindings_mut().reset_all();
        }
        let has_changed = is_reset || rebound.is_some();
        if has_changed && let Err(error) = game.save_bindings() {
            self.toast(error);
        }
        whole.set(|node| node.has_changed = has_changed)
    }

    /// A gamepad's buttons are dark and round, which tells its A from the key.
    fn cap(&self, button: Button) -> Self {
        let cap = self.keycap(Legend(button));
        if button.is_gamepad() { cap.set(|node| node.skin = Skin::PadButton) } else { cap }
    }
}

/// A name such as `move.up` or `LeftShift`, as words that begin with a capital.
pub(super) struct Words<'a>(pub(super) &'a str);

impl Display for Words<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut last = None;
        for letter in self.0.chars() {
            match (last.replace(letter), letter) {
                (None, _) => write!(formatter, "{}", letter.to_uppercase())?,
                (_, '.' | '_' | '-') => formatter.write_char(' ')?,
                (Some('a'..='z'), 'A'..='Z' | '0'..='9') => write!(formatter, " {letter}")?,
                _ => formatter.write_char(letter)?,
            }
        }
        Ok(())
    }
}

/// What is printed on a button.
struct Legend(Button);

impl Display for Legend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let legend = match self.0 {
            Button::Up => "↑",
            Button::Down => "↓",
            Button::Left => "←",
            Button::Right => "→",
            Button::Escape => "Esc",
            Button::LeftControl => "Left Ctrl",
            Button::RightControl => "Right Ctrl",
            Button::Minus => "-",
            Button::Equal => "=",
            Button::LeftBracket => "[",
            Button::RightBracket => "]",
            Button::Semicolon => ";",
            Button::Quote => "'",
            Button::Backquote => "`",
            Button::Backslash => "\\",
            Button::Comma => ",",
            Button::Period => ".",
            Button::Slash => "/",
            Button::MouseLeft => "Left Click",
            Button::MouseRight => "Right Click",
            Button::MouseMiddle => "Middle Click",
            Button::PadSouth => "A",
            Button::PadEast => "B",
            Button::PadWest => "X",
            Button::PadNorth => "Y",
            Button::PadUp => "✚ ↑",
            Button::PadDown => "✚ ↓",
            Button::PadLeft => "✚ ←",
            Button::PadRight => "✚ →",
            Button::PadStart => "Start",
            Button::PadSelect => "Select",
            Button::LeftBumper => "LB",
            Button::RightBumper => "RB",
            Button::LeftTrigger => "LT",
            Button::RightTrigger => "RT",
            Button::LeftThumb => "LS",
            Button::RightThumb => "RS",
            Button::LeftStickUp => "LS ↑",
            Button::LeftStickDown => "LS ↓",
            Button::LeftStickLeft => "LS ←",
            Button::LeftStickRight => "LS →",
            Button::RightStickUp => "RS ↑",
            Button::RightStickDown => "RS ↓",
            Button::RightStickLeft => "RS ←",
            Button::RightStickRight => "RS →",
            other if other.name().len() <= 3 => other.name(),
            other => return Words(other.name().trim_start_matches("Digit")).fmt(formatter),
        };
        formatter.write_str(legend)
    }
}
