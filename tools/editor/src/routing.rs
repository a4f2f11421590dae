//! Hands each event to the panels, and decides whether the game gets it too.
//!
//! The panels run once for each press, release and editing key, so a tick may bring any number of
//! them: a whole drag or a typed line acts as it would over many frames.

use crate::{
    hands::{key, pointer_button},
    session::State,
};
use bunraku::{InputEvent, prelude::*};
use egui::{Event, Key, MouseWheelUnit, Order, PointerButton, TouchPhase};
use std::path::Path;

const OPENING_KEY: Button = Button::F1;
/// A popup is measured in one run, placed in the next, and can be hit in the third.
pub(crate) const RUNS_TO_SETTLE: u32 = 3;

impl State {
    pub(crate) fn route(&mut self, events: &mut Vec<InputEvent>, game: &mut Context) {
        self.follow_settings(game);
        let mut kept = 0;
        for index in 0..events.len() {
            let typed = match events.get(index + 1) {
                Some(InputEvent::Text(letter)) => Some(*letter),
                _ => None,
            };
            if !self.take(events[index], typed, game) {
                events[kept] = events[index];
                kept += 1;
            }
        }
        events.truncate(kept);
        // A cursor that only hovers can wait for the frame.
        let only_hovers = self.waiting.iter().all(|it| matches!(it, Event::PointerMoved(_)));
        let is_urgent = !only_hovers || (!self.waiting.is_empty() && self.hands.is_dragging());
        if self.is_open() && (is_urgent || self.runs_owed > 0) {
            self.run(game);
        }
    }

    /// Returns whether the event is the editor's alone. A release never is, so no key sticks.
    fn take(&mut self, event: InputEvent, typed: Option<char>, game: &mut Context) -> bool {
        // A field may be about to take the keyboard.
        let is_typing = matches!(event, InputEvent::Text(_) | InputEvent::Press(_));
        if is_typing && self.is_open() && self.runs_owed > 0 {
            self.catch_up(game);
        }
        self.hands.note(event);
        match event {
            InputEvent::Press(OPENING_KEY) => {
                let opens = (!self.is_open()).to_string();
                self.host(game).set("editor.open", &opens);
                self.follow_settings(game);
                return true;
            }
            InputEvent::DropFile(path) => return self.offer_file(path, game),
            _ if !self.is_open() => {}
            InputEvent::Cursor(_) => self.move_pointer(),
            InputEvent::Wheel(notches) => return self.turn_wheel(notches, game),
            InputEvent::Press(button) | InputEvent::Repeat(button) if !button.is_gamepad() => {
                return match pointer_button(button) {
                    Some(button) => self.click(button, true, game),
                    None => self.press(key(button, typed), game),
                };
            }
            InputEvent::Release(button) => {
                if let Some(button) = pointer_button(button) {
                    self.click(button, false, game);
                }
            }
            InputEvent::Text(letter) if self.has_keyboard() => {
                let modifiers = self.hands.modifiers();
                if !(modifiers.ctrl || modifiers.mac_cmd) {
                    self.waiting.push(Event::Text(letter.into()));
                }
                return true;
            }
            InputEvent::FocusLost => self.let_go(),
            _ => {}
        }
        false
    }

    pub(crate) fn move_pointer(&mut self) {
        self.waiting.pop_if(|last| matches!(last, Event::PointerMoved(_)));
        self.waiting.extend(self.hands.position(self.desk.picture).map(Event::PointerMoved));
    }

    /// Ends any drag, and far from all that could take it for a click.
    pub(crate) fn let_go(&mut self) {
        let (pos, modifiers) = (egui::pos2(-1e4, -1e4), self.hands.modifiers());
        for button in [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle] {
            if self.egui.input(|input| input.pointer.button_down(button)) {
                self.waiting.push(Event::PointerButton { pos, button, pressed: false, modifiers });
            }
        }
        self.waiting.push(Event::PointerGone);
    }

    fn click(&mut self, button: PointerButton, pressed: bool, game: &mut Context) -> bool {
        self.catch_up(game);
        let Some(pos) = self.hands.position(self.desk.picture) else { return false };
        let was_ours = self.has_pointer() || self.egui.any_popup_open();
        let modifiers = self.hands.modifiers();
        self.act(Event::PointerButton { pos, button, pressed, modifiers }, game);
        was_ours || self.desk.takes_pointer || self.egui.egui_is_using_pointer()
    }

    fn turn_wheel(&mut self, notches: f32, game: &mut Context) -> bool {
        self.catch_up(game);
        let is_ours = self.has_pointer();
        self.waiting.push(Event::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta: egui::vec2(0.0, notches),
            phase: TouchPhase::Move,
            modifiers: self.hands.modifiers(),
        });
        is_ours
    }

    fn press(&mut self, key: Option<Key>, game: &mut Context) -> bool {
        let (had_keyboard, command) = (self.has_keyboard(), self.hands.modifiers().command);
        let Some(key) = key else { return had_keyboard };
        let event = match key {
            Key::C if command && had_keyboard => Event::Copy,
            Key::X if command && had_keyboard => Event::Cut,
            Key::V if command && had_keyboard => {
                Event::Paste(self.clipboard.paste(game.has_window()))
            }
            // It would take the keyboard from the game.
            Key::Tab if !had_keyboard => return false,
            // Its text follows.
            _ if had_keyboard && !command && key.name().len() == 1 => return true,
            _ => self.hands.key_event(key, true),
        };
        self.catch_up(game);
        let closes_popup = key == Key::Escape && self.egui.any_popup_open();
        let is_consumed = self.act(event, game);
        self.waiting.push(self.hands.key_event(key, false));
        had_keyboard || closes_popup || is_consumed
    }

    /// Lets the panels see all that came before, and reach the places that the player sees.
    fn catch_up(&mut self, game: &mut Context) {
        if !self.waiting.is_empty() {
            self.run(game);
        }
        for _ in 0..self.runs_owed {
            self.run(game);
        }
    }

    /// Returns whether a panel consumed the event.
    fn act(&mut self, event: Event, game: &mut Context) -> bool {
        self.waiting.push(event);
        let is_consumed = self.run(game);
        self.runs_owed = self.runs_owed.max(RUNS_TO_SETTLE - 1);
        is_consumed
    }

    fn has_keyboard(&self) -> bool {
        self.egui.egui_wants_keyboard_input()
    }

    fn has_pointer(&self) -> bool {
        let is_on_panel = |at| {
            !self.uncovered.contains(at)
                || self.egui.layer_id_at(at).is_some_and(|layer| layer.order != Order::Background)
        };
        self.desk.takes_pointer || self.hands.position(self.desk.picture).is_some_and(is_on_panel)
    }

    /// The settings look at a file first, since they take only what is plainly a preset.
    fn offer_file(&mut self, path: &Path, game: &mut Context) -> bool {
        let mut order: Vec<_> = (0..self.panels.len()).collect();
        order.sort_by_key(|index| (*index != 0, Some(*index) != self.shown));
        for index in order {
            let (panel, mut host) = self.panel_and_host(index, game);
            if panel.is_offered(host.game) && panel.open_file(path, &mut host) {
                host.show_panel(panel.name());
                self.follow_settings(game);
                return true;
            }
        }
        if self.is_open() {
            let hint = "drop a model, an animation graph or a preset";
            self.host(game).warn(format_args!("{}: no panel opens this; {hint}", path.display()));
        }
        false
    }
}
