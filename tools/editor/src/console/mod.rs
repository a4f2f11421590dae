//! A line that sets values and runs the game's commands.

mod commands;
mod completion;
#[cfg(test)]
mod tests;

use crate::{Host, Panel, host::Tone, theme, widgets::named};
use bunraku::prelude::*;
use egui::{
    Align, Id, Key, Label, Layout, Modifiers, RichText, ScrollArea, TextEdit, TextStyle, Ui,
    text::{CCursor, CCursorRange},
};

const MAX_CANDIDATES: usize = 8;

#[derive(Default)]
pub(crate) struct ConsolePanel {
    line: String,
    history: Vec<String>,
    /// How many lines back the arrows have gone, and what was being typed before.
    recalled: Option<(usize, String)>,
    wants_focus: bool,
}

impl Panel for ConsolePanel {
    fn name(&self) -> &'static str {
        "console"
    }

    fn title(&self) -> &'static str {
        "Console"
    }

    fn width(&self) -> f32 {
        480.0
    }

    fn join(&mut self, app: &mut App) -> Result<()> {
        commands::add_to(app);
        Ok(())
    }

    fn set_shown(&mut self, is_shown: bool, _: &mut Host) {
        self.wants_focus = is_shown;
    }

    fn side(&mut self, ui: &mut Ui, host: &mut Host) {
        ui.with_layout(Layout::bottom_up(Align::Min), |ui| {
            self.show_line(ui, host);
            self.show_candidates(ui, host);
            ui.separator();
            ui.with_layout(Layout::top_down(Align::Min), |ui| show_log(ui, host));
        });
    }
}

fn show_log(ui: &mut Ui, host: &Host) {
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        if host.desk.lines.is_empty() {
            ui.weak("Tab completes, and the arrows bring back earlier lines. Try help.");
        }
        for line in &host.desk.lines {
            ui.add_space(if line.tone == Tone::Echo { 8.0 } else { 2.0 });
            let color = match line.tone {
                Tone::Echo => theme::ACCENT,
                Tone::Plain => theme::TEXT,
                Tone::Fault => theme::FAULT,
            };
            ui.add(Label::new(RichText::new(&line.text).monospace().color(color)).wrap());
        }
    });
}

impl ConsolePanel {
    fn show_line(&mut self, ui: &mut Ui, host: &mut Host) {
        let id = Id::new("console line");
        if ui.memory(|memory| memory.has_focus(id)) {
            self.read_keys(ui, host);
        }
        if std::mem::take(&mut self.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(id));
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let end = CCursor::new(self.line.chars().count());
            state.cursor.set_char_range(Some(CCursorRange::one(end)));
            state.store(ui.ctx(), id);
        }
        let field = TextEdit::singleline(&mut self.line)
            .id(id)
            .font(TextStyle::Monospace)
            .hint_text("A setting and its value, or a command")
            .lock_focus(true)
            .margin(5)
            .desired_width(f32::INFINITY);
        named(ui.add(field), "Command");
    }

    fn read_keys(&mut self, ui: &Ui, host: &mut Host) {
        let was_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if was_pressed(Key::Enter) {
            self.submit(host);
        } else if was_pressed(Key::Tab) {
            let candidates = completion::candidates(&self.line, host.game);
            self.line = completion::complete(&self.line, &candidates);
        } else if was_pressed(Key::ArrowUp) {
            self.recall(1);
        } else if was_pressed(Key::ArrowDown) {
            self.recall(-1);
        } else {
            return;
        }
        self.wants_focus = true;
    }

    fn submit(&mut self, host: &mut Host) {
        let line = std::mem::take(&mut self.line).trim().to_owned();
        self.recalled = None;
        if line.is_empty() {
            return;
        }
        host.desk.write(format_args!("> {line}"), Tone::Echo, 0.0);
        match commands::run(&line, host.game) {
            Ok(answer) if answer.is_empty() => {}
            Ok(answer) => host.desk.write(answer, Tone::Plain, 0.0),
            Err(error) => host.desk.write(error, Tone::Fault, 0.0),
        }
        self.history.retain(|other| *other != line);
        self.history.push(line);
    }

    fn recall(&mut self, step: isize) {
        let (back, typed) = self.recalled.take().unwrap_or_else(|| (0, self.line.clone()));
        let back = back.saturating_add_signed(step).min(self.history.len());
        self.line = self.history.get(self.history.len() - back).unwrap_or(&typed).clone();
        self.recalled = (back > 0).then_some((back, typed));
    }

    fn show_candidates(&mut self, ui: &mut Ui, host: &mut Host) {
        if self.line.trim().is_empty() {
            return;
        }
        let candidates = completion::candidates(&self.line, host.game);
        if candidates.len() > MAX_CANDIDATES {
            ui.weak(format!("  and {} more", candidates.len() - MAX_CANDIDATES));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        // They are laid out upward.
        for candidate in candidates.iter().take(MAX_CANDIDATES).rev() {
            let text = RichText::new(candidate.trim_end()).monospace().color(theme::FAINT);
            if ui.add(egui::Button::new(text).frame_when_inactive(false).truncate()).clicked() {
                self.line.clone_from(candidate);
                self.wants_focus = true;
            }
        }
    }
}
