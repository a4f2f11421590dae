//! Hot reload: watches the files that the game uses, and lists them with their faults.

mod assets;
mod compile;
mod fault;
mod files;
mod job;
mod lender;
mod news;
mod place;
mod presets;
mod shaders;
#[cfg(test)]
mod tests;
mod view;

use crate::{Host, Panel};
use bunraku::prelude::*;
use egui::Ui;
use fault::Fault;
use files::{Files, Paths};
use news::Entry;
use std::path::Path;
use view::FileList;

/// Seconds between two looks at the files. An edit is seen in one and read after the next.
const PERIOD: f64 = 0.2;

#[derive(Default)]
pub(crate) struct ReloadPanel {
    /// A game with no window stays repeatable: nothing is watched until its editor is opened.
    has_begun: bool,
    is_switched_off: bool,
    is_shown: bool,
    next_look: f64,
    files: Files,
    assets: assets::Assets,
    presets: presets::Presets,
    shaders: shaders::Shaders,
    list: FileList,
}

impl Panel for ReloadPanel {
    fn name(&self) -> &'static str {
        "reload"
    }

    fn title(&self) -> &'static str {
        "Files"
    }

    fn width(&self) -> f32 {
        440.0
    }

    fn join(&mut self, app: &mut App) -> Result<()> {
        app.add_render_feature::<lender::Lender>();
        Ok(())
    }

    fn update(&mut self, host: &mut Host) {
        self.has_begun |= host.game.has_window() || host.shown_panel().is_some();
        self.is_shown = host.shown_panel() == Some(self.name());
        if !self.has_begun {
            return;
        }
        let changed = self.take_changes();
        self.reload(&changed, host);
        self.assets.update(&self.files, host);
        self.shaders.update(&self.files, host);
        if !self.is_switched_off && !self.files.is_looking() && host.desk.time >= self.next_look {
            self.next_look = host.desk.time + PERIOD;
            self.look(host.game);
        }
    }

    fn side(&mut self, ui: &mut Ui, host: &mut Host) {
        let mut is_on = !self.is_switched_off;
        ui.checkbox(&mut is_on, "Reload files when they are saved");
        self.is_switched_off = !is_on;

        let mut list = std::mem::take(&mut self.list);
        // A program that was built elsewhere does not have its shaders' sources.
        let is_there = |it: &Entry<'_>| it.fault.is_some() || self.files.has(&it.files[0]);
        let asked = list.show(ui, self.entries().filter(is_there).collect(), &self.faults());
        self.list = list;
        self.reload(&asked.into_iter().collect(), host);
    }

    fn has_notice(&self) -> bool {
        self.has_begun && !self.is_shown && !self.is_switched_off && self.has_faults()
    }

    fn notice(&mut self, ui: &mut Ui, _: &mut Host) {
        view::notice(ui, &self.faults());
    }
}

impl ReloadPanel {
    fn look(&mut self, game: &Context) {
        self.assets.survey(game);
        self.presets.survey(game);
        self.shaders.wants_survey = true;
        let paths = self.assets.paths().chain(self.presets.paths()).chain(self.shaders.paths());
        self.files.look_at(paths.map(Path::to_owned).collect());
    }

    fn take_changes(&mut self) -> Paths {
        let mut files = std::mem::take(&mut self.files);
        let changed = files.take_changes(|path| {
            self.entries().any(|it| it.fault.is_some() && it.files.iter().any(|it| it == path))
        });
        self.files = files;
        changed
    }

    fn reload(&mut self, changed: &Paths, host: &mut Host) {
        if !changed.is_empty() {
            self.assets.note(changed);
            self.shaders.note(changed);
            self.presets.reload(changed, &self.files, host);
        }
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.assets.entries().chain(self.presets.entries()).chain(self.shaders.entries())
    }

    fn has_faults(&self) -> bool {
        self.assets.entries().chain(self.presets.entries()).any(|it| it.fault.is_some())
            || self.shaders.has_faults()
    }

    /// Each once, though many shaders may share it.
    fn faults(&self) -> Vec<&Fault> {
        let mut faults = Vec::new();
        for fault in self.entries().filter_map(|entry| entry.fault) {
            if !faults.contains(&fault) {
                faults.push(fault);
            }
        }
        faults
    }
}
