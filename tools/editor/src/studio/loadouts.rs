//! Saves, loads, exports and imports what is worn.

use super::{Focus, wearer::Wearer};
use crate::{Host, theme, widgets::named};
use bunraku::prelude::*;
use bunraku_equipment::{Catalogue, Loadout, Outfit};
use egui::{Button, Response, RichText, TextEdit, Ui};
use std::path::{Path, PathBuf};

const BUTTON_WIDTH: f32 = 62.0;
/// No dropped file that is larger is looked into.
const MAX_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub(super) struct Loadouts {
    /// At first the body's.
    name: Option<String>,
    file: Option<String>,
}

impl Loadouts {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        wearer: &Wearer,
        focus: &mut Focus,
        host: &mut Host,
    ) {
        ui.horizontal(|ui| {
            ui.label(RichText::new("Loadout").size(14.0).color(theme::BRIGHT));
            ui.add_space(ui.available_width() - BUTTON_WIDTH);
            if button(ui, "Reset", "Wears what the catalogue starts with").clicked() {
                focus.last_worn.clear();
                wear(Outfit::new(wearer.catalogue.clone()).loadout().clone(), wearer, host.game)
                    .ok();
            }
        });
        let name = self.name.get_or_insert_with(|| wearer.body.name().into());
        ui.horizontal(|ui| saved(ui, name, wearer, host));
        let file = self.file.get_or_insert_with(|| "loadout.toml".into());
        ui.horizontal(|ui| exported(ui, file, wearer, host));
    }
}

fn saved(ui: &mut Ui, name: &mut String, wearer: &Wearer, host: &mut Host) {
    field(ui, name, "loadout name", "A name");
    let path = Loadout::saved_path(host.game, name);
    if button(ui, verb("Save", &path), "Keeps it by this name, among the player's files").clicked()
    {
        report(path.and_then(|path| save(&path, wearer, host.game)), host);
    }
    egui::Popup::menu(&button(ui, "Load", "Lists what was saved")).show(|ui| {
        let names = Loadout::saved_names(host.game);
        if names.is_empty() {
            ui.weak("None has been saved");
        }
        egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            for other in names {
                if ui.button(&other).clicked() {
                    let path = Loadout::saved_path(host.game, &other);
                    let outcome = path.and_then(|path| load(&path, wearer, host.game));
                    report(outcome.inspect(|_| *name = other), host);
                }
            }
        });
    });
}

fn exported(ui: &mut Ui, file: &mut String, wearer: &Wearer, host: &mut Host) {
    field(ui, file, "loadout file", "A file's path");
    let path = path_of(file);
    let export = button(ui, verb("Export", &path), "Writes it to this file");
    if named(export, "Export").clicked() {
        report(path.and_then(|path| save(&path, wearer, host.game)), host);
    }
    if button(ui, "Import", "Reads this file. So does dropping one on the window").clicked() {
        report(path_of(file).and_then(|path| load(&path, wearer, host.game)), host);
    }
}

/// Returns whether it is a loadout or a catalogue, sound or not.
pub(super) fn take_dropped(path: &Path, wearer: &Wearer, host: &mut Host) -> bool {
    let is_toml = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    let is_small = path.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_BYTES);
    let Some(Ok(text)) = (is_toml && is_small).then(|| std::fs::read_to_string(path)) else {
        return false;
    };
    let has = |table| text.lines().any(|line| line.trim_start().starts_with(table));
    let outcome = match (has("[[worn]]") || has("worn = ["), has("[[item]]")) {
        (true, _) => load(path, wearer, host.game),
        (_, true) => add_catalogue(path, wearer, host.game),
        _ => return false,
    };
    report(outcome, host);
    true
}

fn add_catalogue(path: &Path, wearer: &Wearer, game: &Context) -> Result<String> {
    let mut catalogue = Catalogue::clone(&wearer.catalogue);
    catalogue.read(path)?.prefetch(&game.assets, &wearer.body);
    let (mut outfit, loadout) = (Outfit::new(catalogue), wearer.loadout(game));
    outfit.set_loadout(loadout);
    wearer.change(game, |old| {
        *old = outfit;
        Ok(())
    })?;
    Ok(format!("Added the items of {}", path.display()))
}

fn save(path: &Path, wearer: &Wearer, game: &Context) -> Result<String> {
    // It may hold the placements of items from a catalogue that has not been read.
    if path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) {
        Loadout::load(path, &wearer.catalogue, &wearer.body).map_err(|error| {
            let repair = "Choose another name, or delete it";
            Error::other(format!("not replaced, since it cannot be worn here ({error}). {repair}"))
        })?;
    }
    wearer.loadout(game).save(path)?;
    Ok(format!("Saved the loadout to {}", path.display()))
}

fn load(path: &Path, wearer: &Wearer, game: &Context) -> Result<String> {
    wear(Loadout::load(path, &wearer.catalogue, &wearer.body)?, wearer, game)?;
    Ok(format!("Loaded {}", path.display()))
}

fn wear(loadout: Loadout, wearer: &Wearer, game: &Context) -> Result<()> {
    wearer.change(game, |outfit| {
        outfit.set_loadout(loadout);
        Ok(())
    })
}

/// It is absolute, so that a notice tells where the file went.
fn path_of(typed: &str) -> Result<PathBuf> {
    let path = std::path::absolute(typed.trim());
    path.map_err(|_| Error::other("the loadout has no file; give a path, as in loadout.toml"))
}

fn verb(usual: &'static str, path: &Result<PathBuf>) -> &'static str {
    if path.as_ref().is_ok_and(|it| it.exists()) { "Replace" } else { usual }
}

fn report(outcome: Result<String>, host: &mut Host) {
    match outcome {
        Ok(text) => host.notify(text),
        Err(error) => host.warn(error),
    }
}

/// It leaves room for two buttons.
fn field(ui: &mut Ui, text: &mut String, name: &str, hint: &str) {
    let width = ui.available_width() - 2.0 * (BUTTON_WIDTH + ui.spacing().item_spacing.x);
    let size = [width.max(1.0), ui.spacing().interact_size.y];
    named(ui.add_sized(size, TextEdit::singleline(text).hint_text(hint)), name);
}

fn button(ui: &mut Ui, name: &str, hint: &str) -> Response {
    let size = [BUTTON_WIDTH, ui.spacing().interact_size.y];
    ui.add_sized(size, Button::new(name)).on_hover_text(hint)
}
