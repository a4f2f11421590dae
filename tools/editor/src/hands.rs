//! The mouse and the keys, in egui's terms.

use bunraku::{Button, InputEvent, math::Vec2};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};

/// What the player holds, whether the editor is open or not.
#[derive(Default)]
pub(crate) struct Hands {
    held: Vec<Button>,
    /// As a share of the picture.
    cursor: Option<Vec2>,
}

impl Hands {
    pub(crate) fn note(&mut self, event: InputEvent) {
        match event {
            InputEvent::Press(button) if !self.held.contains(&button) => self.held.push(button),
            InputEvent::Release(button) => self.held.retain(|held| *held != button),
            InputEvent::Cursor(to) => self.cursor = Some(to),
            InputEvent::FocusLost => self.held.clear(),
            _ => {}
        }
    }

    pub(crate) fn position(&self, picture: Rect) -> Option<Pos2> {
        self.cursor.map(|share| picture.lerp_inside(egui::vec2(share.x, share.y)))
    }

    pub(crate) fn is_dragging(&self) -> bool {
        self.held.iter().any(|held| pointer_button(*held).is_some())
    }

    pub(crate) fn modifiers(&self) -> Modifiers {
        let holds = |left, right| self.held.contains(&left) || self.held.contains(&right);
        let ctrl = holds(Button::LeftControl, Button::RightControl);
        let mac_cmd = cfg!(target_os = "macos") && holds(Button::LeftSuper, Button::RightSuper);
        Modifiers {
            alt: holds(Button::LeftAlt, Button::RightAlt),
            shift: holds(Button::LeftShift, Button::RightShift),
            ctrl,
            mac_cmd,
            command: if cfg!(target_os = "macos") { mac_cmd } else { ctrl },
        }
    }

    pub(crate) fn key_event(&self, key: Key, pressed: bool) -> Event {
        Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: self.modifiers() }
    }
}

pub(crate) fn pointer_button(button: Button) -> Option<PointerButton> {
    Some(match button {
        Button::MouseLeft => PointerButton::Primary,
        Button::MouseRight => PointerButton::Secondary,
        Button::MouseMiddle => PointerButton::Middle,
        Button::MouseBack => PointerButton::Extra1,
        Button::MouseForward => PointerButton::Extra2,
        _ => return None,
    })
}

/// `typed` is what the press wrote. It tells which letter a shortcut is in the player's layout.
pub(crate) fn key(button: Button, typed: Option<char>) -> Option<Key> {
    match typed.filter(char::is_ascii_alphabetic) {
        Some(letter) => Key::from_name(letter.encode_utf8(&mut [0; 4])),
        None if button == Button::NumpadEnter => Some(Key::Enter),
        None => Key::from_name(button.name()),
    }
}
