//! Shows the watched files and their faults.

use super::{
    fault::Fault,
    files::{folder_of, name_of},
    news::{Entry, Status},
};
use crate::{list_row::ListRow, theme, widgets};
use egui::{Color32, Frame, Label, Margin, RichText, ScrollArea, Stroke, TextEdit, Ui};
use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
};

#[derive(Default)]
pub(super) struct FileList {
    search: String,
    opened: Option<PathBuf>,
}

impl FileList {
    /// Returns a file that the user wants read again.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        mut entries: Vec<Entry<'_>>,
        faults: &[&Fault],
    ) -> Option<PathBuf> {
        let field = TextEdit::singleline(&mut self.search).hint_text("Search, among includes too");
        widgets::named(ui.add(field.desired_width(f32::INFINITY)), "Search");
        let search = self.search.trim().to_lowercase();
        let is_wanted = |file: &PathBuf| file.to_string_lossy().to_lowercase().contains(&search);
        entries.retain(|entry| search.is_empty() || entry.files.iter().any(is_wanted));
        // The shaders are many, so they come last.
        entries.sort_by_key(|it| {
            let file = &it.files[0];
            (it.kind == "shader", it.kind, file.file_name(), file, Reverse(it.status))
        });
        entries.dedup_by_key(|it| (it.kind, &it.files[0]));
        entries.sort_by_key(|it| (it.kind == "shader", it.kind, it.status == Status::Unchanged));

        let mut asked = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for fault in faults {
                ui.add_space(4.0);
                let edge = Stroke::new(1.0, theme::FAULT);
                Frame::NONE.stroke(edge).corner_radius(4).inner_margin(8).show(ui, |ui| {
                    ui.take_available_width();
                    show_fault(ui, fault);
                });
            }
            if entries.is_empty() {
                ui.weak(if search.is_empty() {
                    "The game uses no files."
                } else {
                    "No file matches."
                });
            }
            for kind in entries.chunk_by(|a, b| a.kind == b.kind) {
                let (first, rest) = kind[0].kind.split_at_checked(1).unwrap_or(("", kind[0].kind));
                widgets::heading(ui, &format!("{}{rest}s", first.to_uppercase()));
                ui.scope(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for entry in kind.iter().filter(|entry| self.show_entry(ui, entry)) {
                        asked = Some(entry.files[0].clone());
                    }
                });
            }
        });
        asked
    }

    /// Returns whether it is to be read again.
    fn show_entry(&mut self, ui: &mut Ui, entry: &Entry<'_>) -> bool {
        let file = &entry.files[0];
        let (word, color) = match entry.status {
            Status::Unchanged => ("", theme::TEXT),
            Status::Reloaded => ("reloaded", theme::GOOD),
            Status::Reading => ("reading", theme::WARNING),
            Status::Broken if entry.fault.is_some_and(|it| it.file != *file) => {
                ("held back", theme::FAINT)
            }
            Status::Broken => ("broken", theme::FAULT),
        };
        let is_selected = self.opened.as_ref() == Some(file);
        let (name, detail) = (name_of(file), &end_of_folder(file));
        let row = ListRow { color, detail, is_selected, ..ListRow::new(&name, word) };
        if row.show(ui).on_hover_text(file.display().to_string()).clicked() {
            self.opened = (!is_selected).then(|| file.clone());
        }
        if !is_selected {
            return false;
        }
        for file in &entry.files[1..] {
            let (name, detail) = (name_of(file), &end_of_folder(file));
            ListRow { detail, indent: 14.0, can_be_clicked: false, ..ListRow::new(&name, "") }
                .show(ui)
                .on_hover_text(file.display().to_string());
        }
        let margin = Margin { left: 20, right: 0, top: 4, bottom: 6 };
        Frame::NONE.inner_margin(margin).show(ui, |ui| ui.button("Read again").clicked()).inner
    }
}

fn end_of_folder(file: &Path) -> String {
    let mut names = Vec::from_iter(folder_of(file).iter().rev().take(2));
    names.reverse();
    PathBuf::from_iter(names).display().to_string()
}

/// What shows over the game.
pub(super) fn notice(ui: &mut Ui, faults: &[&Fault]) {
    let Some((first, others)) = faults.split_first() else { return };
    show_fault(ui, first);
    for other in others.iter().take(3) {
        ui.colored_label(theme::FAULT, format!("Also {}", other.title()));
    }
}

fn show_fault(ui: &mut Ui, fault: &Fault) {
    let title = RichText::new(fault.title()).size(14.0).color(theme::FAULT);
    ui.label(title).on_hover_text(fault.file.display().to_string());
    ui.add(Label::new(&fault.summary).wrap());
    if let Some((last, _)) = fault.excerpt.last() {
        let digits = last.to_string().len();
        Frame::NONE.fill(theme::BAR).corner_radius(3).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (number, text) in &fault.excerpt {
                let (color, fill) = match Some(*number) == fault.line {
                    true => (theme::BRIGHT, theme::FAULT.gamma_multiply(0.22)),
                    false => (theme::FAINT, Color32::TRANSPARENT),
                };
                let text = RichText::new(format!("{number:>digits$}  {text}")).monospace();
                Frame::NONE.fill(fill).inner_margin(Margin::symmetric(3, 1)).show(ui, |ui| {
                    ui.take_available_width();
                    ui.add(Label::new(text.size(11.0).color(color)).truncate());
                });
            }
        });
    }
    ui.weak("The last good version stays in use.");
}
