//! Saves, loads, exports and resets the settings.

use super::{from_the_right, is_of_game, is_tuned, section_of};
use crate::{Host, settings::EditorSettings, widgets::named};
use bunraku::{Setting, VersionedFile, assets::write_file, prelude::*};
use egui::{TextEdit, Ui};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(super) struct Presets {
    name: String,
}

impl Presets {
    pub(super) fn show(&mut self, ui: &mut Ui, host: &mut Host) {
        from_the_right(ui, |ui| {
            if ui.button("Reset").on_hover_text("Takes back all changes").clicked() {
                report(reset_all(host.game), host);
            }
            ui.menu_button("Export", |ui| self.export(ui, host));
            ui.menu_button("Load", |ui| self.list(ui, host));
            let path = path_of(&self.name, host.game);
            let verb = if path.as_ref().is_ok_and(|it| it.exists()) { "Replace" } else { "Save" };
            if ui.button(verb).on_hover_text("Writes the changed settings").clicked() {
                report(path.and_then(|path| save(&path, is_tuned, host.game)), host);
            }
            let field = TextEdit::singleline(&mut self.name).hint_text("Name of a preset");
            named(ui.add(field.desired_width(f32::INFINITY)), "Preset");
        });
    }

    pub(super) fn load(&mut self, path: &Path, host: &mut Host) {
        let outcome = load(path, host.game);
        if outcome.is_ok() {
            let is_in_folder = path.parent() == Some(Path::new(&host.settings().presets));
            let name = path.file_stem().filter(|_| is_in_folder).unwrap_or(path.as_os_str());
            self.name = name.to_string_lossy().into();
        }
        report(outcome, host);
    }

    fn list(&mut self, ui: &mut Ui, host: &mut Host) {
        let names = names(host.game);
        if names.is_empty() {
            ui.weak(format!("No presets in {:?}", host.settings().presets));
        }
        // A path that was typed may lie outside the folder.
        let typed = Some(self.name.clone()).filter(|name| !names.contains(name));
        egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            for name in typed.iter().chain(&names) {
                if let Some(path) = path_of(name, host.game).ok().filter(|it| it.is_file())
                    && ui.button(name).clicked()
                {
                    self.load(&path, host);
                }
            }
        });
    }

    fn export(&self, ui: &mut Ui, host: &mut Host) {
        if ui.button("Every setting, to a file").clicked() {
            let name = if self.name.trim().is_empty() { "settings" } else { &self.name };
            let path = path_of(name, host.game).map(|path| path.with_extension("full.toml"));
            report(path.and_then(|path| save(&path, is_of_game, host.game)), host);
        }
        if ui.button("The changes, to the clipboard").clicked() {
            ui.ctx().copy_text(host.game.settings.preset(is_tuned));
            host.notify("Copied the changes as a preset");
        }
    }
}

fn report(outcome: Result<String>, host: &mut Host) {
    match outcome {
        Ok(text) => host.notify(text),
        Err(error) => host.warn(error),
    }
}

/// A name stands for a file in the folder of presets, unless it is an absolute path.
pub(crate) fn path_of(name: &str, game: &Context) -> Result<PathBuf> {
    let name = name.trim().trim_end_matches(".toml");
    if name.is_empty() {
        return Err(Error::other("the preset has no name; give it one"));
    }
    Ok(Path::new(&game.settings.get::<EditorSettings>().presets).join(format!("{name}.toml")))
}

/// Of the files in the folder of presets.
pub(crate) fn names(game: &Context) -> Vec<String> {
    let folder = Path::new(".").join(&game.settings.get::<EditorSettings>().presets);
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let name =
        |file: std::fs::DirEntry| Some(file.file_name().to_str()?.strip_suffix(".toml")?.into());
    let mut names: Vec<_> = files.filter_map(name).collect();
    names.sort();
    names
}

pub(crate) fn save(
    path: &Path,
    includes: fn(&Setting) -> bool,
    game: &mut Context,
) -> Result<String> {
    if path.metadata().is_ok_and(|it| it.len() > 0) && !holds_only_settings(path, game) {
        let problem = "it is no preset of this scene, so it is not replaced; choose another name";
        return Err(Error::other(format!("{}: {problem}", path.display())));
    }
    let count = game.settings.list().into_iter().filter(includes).count();
    write_file(path, game.settings.preset(includes).as_bytes())?;
    Ok(format!("Saved {} to {}", settings(count), path.display()))
}

pub(crate) fn load(path: &Path, game: &mut Context) -> Result<String> {
    game.settings.load_preset(path)?;
    Ok(format!("Loaded {}", path.display()))
}

pub(crate) fn reset_all(game: &mut Context) -> Result<String> {
    let all = game.settings.list();
    all.iter().filter(|it| is_of_game(it)).try_for_each(|it| game.settings.reset(&it.key))?;
    Ok(format!("Reset {}", settings(all.into_iter().filter(is_tuned).count())))
}

/// Whether a file sets anything in a section of this game.
pub(super) fn is_preset(path: &Path, game: &mut Context) -> bool {
    let is_toml = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    let Some(Ok(table)) = is_toml.then(|| read(path)) else { return false };
    let settings = game.settings.list();
    table.iter().any(|(key, value)| {
        let is_in_it = |it: &Setting| it.key == *key || (value.is_table() && section_of(it) == key);
        settings.iter().any(is_in_it)
    })
}

fn holds_only_settings(path: &Path, game: &mut Context) -> bool {
    let settings = game.settings.list();
    let is_known = |key: &String| {
        key == "version" || settings.iter().any(|it| it.key == *key || section_of(it) == key)
    };
    read(path).is_ok_and(|table| table.keys().all(is_known))
}

fn read(path: &Path) -> Result<toml::Table> {
    VersionedFile::load(path, u32::MAX)?.parse()
}

fn settings(count: usize) -> String {
    format!("{count} setting{}", if count == 1 { "" } else { "s" })
}
