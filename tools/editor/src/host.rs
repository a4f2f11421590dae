//! What a panel can reach: the game, and the editor around it.

use crate::settings::EditorSettings;
use bunraku::prelude::*;
use egui::Rect;
use std::{collections::VecDeque, fmt::Display};

const MAX_LINES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    /// What the user typed.
    Echo,
    Plain,
    Fault,
}

/// A line of the console.
pub(crate) struct Line {
    pub(crate) text: String,
    pub(crate) tone: Tone,
    /// The time until which it also shows over the picture.
    pub(crate) shown_until: f64,
}

/// What the panels share.
pub(crate) struct Desk {
    pub(crate) lines: VecDeque<Line>,
    /// Real seconds, in whole ticks, so that a script plays the same at any frame rate.
    pub(crate) time: f64,
    pub(crate) picture: Rect,
    pub(crate) shown: Option<&'static str>,
    pub(crate) takes_pointer: bool,
}

impl Desk {
    pub(crate) fn new() -> Self {
        let lines = VecDeque::new();
        Self { lines, time: 0.0, picture: Rect::ZERO, shown: None, takes_pointer: false }
    }

    pub(crate) fn write(&mut self, text: impl Display, tone: Tone, seconds_shown: f64) {
        if self.lines.len() == MAX_LINES {
            self.lines.pop_front();
        }
        let shown_until = self.time + seconds_shown;
        self.lines.push_back(Line { text: text.to_string(), tone, shown_until });
    }

    /// The newest lines that show over the picture, from the last.
    pub(crate) fn notices(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().rev().take(4).filter(|line| line.shown_until > self.time)
    }
}

pub(crate) struct Host<'a> {
    pub(crate) game: &'a mut Context,
    pub(crate) desk: &'a mut Desk,
}

impl Host<'_> {
    /// Opens the editor with this panel in front.
    pub(crate) fn show_panel(&mut self, name: &str) {
        self.set("editor.panel", name);
        self.set("editor.open", "true");
    }

    pub(crate) fn close(&mut self) {
        self.set("editor.open", "false");
    }

    /// `None` while the editor is closed.
    pub(crate) fn shown_panel(&self) -> Option<&'static str> {
        self.desk.shown
    }

    pub(crate) fn settings(&self) -> &EditorSettings {
        self.game.settings.get()
    }

    /// Sets a setting, or shows why not.
    pub(crate) fn set(&mut self, key: &str, value: &str) {
        if let Err(error) = self.game.settings.set(key, value) {
            self.warn(error);
        }
    }

    /// Keeps presses and the wheel from the game, until the panels next run.
    pub(crate) fn take_pointer(&mut self) {
        self.desk.takes_pointer = true;
    }

    /// Shows a line over the picture for a while, and keeps it in the console.
    pub(crate) fn notify(&mut self, text: impl Display) {
        self.desk.write(text, Tone::Plain, 4.0);
    }

    /// As [`Self::notify`], for a fault.
    pub(crate) fn warn(&mut self, fault: impl Display) {
        self.desk.write(fault, Tone::Fault, 10.0);
    }

    /// The whole picture, in points.
    pub(crate) fn picture_rect(&self) -> Rect {
        self.desk.picture
    }
}
