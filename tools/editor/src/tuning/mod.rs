//! The settings panel, which is made from the settings tree.

mod control;
pub(crate) mod presets;
#[cfg(test)]
mod tests;

use crate::{Host, Panel, theme, widgets::named};
use bunraku::{Setting, SettingEffect};
use control::Draft;
use egui::{
    Align, Button, CollapsingHeader, Label, Layout, Rect, RichText, ScrollArea, TextEdit, Ui,
    UiBuilder,
};
use presets::Presets;
use std::path::Path;

/// Where the names in a closed section begin: in the column of its controls.
const SUMMARY_INDENT: f32 = 132.0;

#[derive(Default)]
pub(crate) struct SettingsPanel {
    search: String,
    only_changed: bool,
    draft: Draft,
    presets: Presets,
    /// The settings that only a start reads, as this scene started with them.
    started_with: Option<Vec<Setting>>,
}

impl Panel for SettingsPanel {
    fn name(&self) -> &'static str {
        "settings"
    }

    fn title(&self) -> &'static str {
        "Settings"
    }

    fn width(&self) -> f32 {
        400.0
    }

    fn enter_scene(&mut self) {
        self.started_with = None;
    }

    fn update(&mut self, host: &mut Host) {
        if self.started_with.is_none() {
            self.started_with = Some(read_at_start(&host.game.settings.list()).cloned().collect());
        }
    }

    fn set_shown(&mut self, _: bool, _: &mut Host) {
        self.draft = None;
    }

    fn side(&mut self, ui: &mut Ui, host: &mut Host) {
        self.presets.show(ui, host);
        ui.separator();
        self.show_filters(ui);
        let settings = host.game.settings.list();
        self.offer_restart(ui, &settings, host);

        let search = self.search.to_lowercase();
        let is_wanted =
            |it: &&Setting| matches(it, &search) && (!self.only_changed || is_tuned(it));
        let mut found: Vec<_> = settings.iter().filter(is_wanted).collect();
        found.sort_by_key(|setting| section_of(setting));
        let is_filtered = self.only_changed || !search.trim().is_empty();
        ui.add_space(4.0);
        ScrollArea::vertical().id_salt(&search).auto_shrink(false).show(ui, |ui| {
            if found.is_empty() {
                ui.weak("No setting matches.");
            }
            for section in found.chunk_by(|a, b| section_of(a) == section_of(b)) {
                self.show_section(ui, section, is_filtered, host);
            }
        });
    }

    fn open_file(&mut self, path: &Path, host: &mut Host) -> bool {
        let is_preset = presets::is_preset(path, host.game);
        if is_preset {
            self.presets.load(path, host);
        }
        is_preset
    }
}

impl SettingsPanel {
    fn show_filters(&mut self, ui: &mut Ui) {
        from_the_right(ui, |ui| {
            let filter = ui.add(Button::new("Changed").selected(self.only_changed));
            self.only_changed ^=
                filter.on_hover_text("Shows only what is unlike the scene's own value").clicked();
            let field = TextEdit::singleline(&mut self.search).hint_text("Search");
            named(ui.add(field.desired_width(f32::INFINITY)), "Search");
        });
    }

    fn offer_restart(&self, ui: &mut Ui, settings: &[Setting], host: &mut Host) {
        let Some(started_with) = &self.started_with else { return };
        if read_at_start(settings).zip(started_with).all(|(now, then)| now.value == then.value) {
            return;
        }
        ui.horizontal(|ui| {
            if ui.button("Restart the scene").clicked()
                && let Err(error) = host.game.scenes.restart()
            {
                host.warn(error);
            }
            ui.colored_label(theme::WARNING, "A change waits for that.");
        });
    }

    fn show_section(&mut self, ui: &mut Ui, settings: &[&Setting], is_open: bool, host: &mut Host) {
        let name = section_of(settings[0]);
        let has_changes = settings.iter().any(|setting| is_tuned(setting));
        let color = if has_changes { theme::ACCENT } else { theme::BRIGHT };
        // A search opens sections without disturbing those that were opened by hand.
        let section =
            CollapsingHeader::new(RichText::new(name.replace('_', " ")).size(14.0).color(color))
                .id_salt((name, is_open))
                .default_open(is_open)
                .show(ui, |ui| {
                    for setting in settings {
                        control::show(ui, setting, &mut self.draft, host);
                    }
                });
        if section.fully_closed() {
            let names: Vec<_> = settings.iter().map(|setting| name_of(setting)).collect();
            let header = section.header_response.rect;
            let room = Rect::from_x_y_ranges(
                header.right().max(header.left() + SUMMARY_INDENT)..=ui.max_rect().right(),
                header.y_range(),
            );
            let summary = RichText::new(names.join(", ")).small().color(theme::FAINT);
            let layout = Layout::left_to_right(Align::Center);
            ui.new_child(UiBuilder::new().max_rect(room).layout(layout))
                .add(Label::new(summary).truncate());
        }
    }
}

/// A line whose last widget, at its left, may take all the room that is left.
fn from_the_right(ui: &mut Ui, widgets: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), widgets));
}

/// Within its section, in words.
fn name_of(setting: &Setting) -> String {
    setting.key.split_once('.').unwrap_or_default().1.replace('_', " ")
}

/// Whether it is the game's, and not the editor's own.
pub(crate) fn is_of_game(setting: &Setting) -> bool {
    section_of(setting) != "editor"
}

/// Whether it is the game's, and unlike the scene's own value.
pub(crate) fn is_tuned(setting: &Setting) -> bool {
    setting.value != setting.default && is_of_game(setting)
}

pub(crate) fn section_of(setting: &Setting) -> &str {
    setting.key.split('.').next().unwrap_or_default()
}

fn read_at_start(settings: &[Setting]) -> impl Iterator<Item = &Setting> {
    settings.iter().filter(|setting| setting.effect == SettingEffect::AtStart)
}

/// Each word must be in the key or in what it does.
fn matches(setting: &Setting, search: &str) -> bool {
    let is_in = |word| setting.key.contains(word) || setting.about.to_lowercase().contains(word);
    search.split_whitespace().all(is_in)
}
