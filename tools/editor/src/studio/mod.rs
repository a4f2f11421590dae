//! The equipment studio's panel, which comes and goes with the set.

mod handles;
mod items;
mod loadouts;
mod marks;
mod numbers;
#[cfg(test)]
mod tests;
mod toolbar;
mod wearer;

use crate::{Host, Panel};
use bunraku::prelude::*;
use bunraku_equipment::{Placement, Studio, StudioSettings};
use egui::{ScrollArea, Ui};
use handles::Handles;
use loadouts::Loadouts;
use numbers::Numbers;
use std::{collections::BTreeMap, path::Path};
use wearer::Wearer;

const NAME: &str = "studio";

#[derive(Default)]
pub(crate) struct StudioPanel {
    focus: Focus,
    view: View,
    handles: Handles,
    numbers: Numbers,
    loadouts: Loadouts,
    stay: Option<Stay>,
    /// The tab that was in front before this one.
    other_tab: Option<&'static str>,
    /// The right edge of the side panel.
    edge: Option<f32>,
}

/// What is being worked on.
#[derive(Default)]
struct Focus {
    /// An item's id. Unless it is worn, the first one that is stands in.
    item: String,
    /// Whether the gizmo holds the box of the item's fire, if it has one.
    is_on_fire: bool,
    /// The joint that the cursor is on in the list.
    joint: Option<usize>,
    /// Where each item was last worn, by its id. It goes there when it is put on again.
    last_worn: BTreeMap<String, Placement>,
}

#[derive(Default)]
struct View {
    shows_skeleton: bool,
    is_close: bool,
}

/// How the body came to the set.
#[derive(Clone, Copy, PartialEq)]
enum Stay {
    /// It leaves again with this tab.
    ByTab,
    /// The editor closes when it leaves, unless it was open before.
    ByGame { was_open: bool },
}

impl Panel for StudioPanel {
    fn name(&self) -> &'static str {
        NAME
    }

    fn title(&self) -> &'static str {
        "Studio"
    }

    fn width(&self) -> f32 {
        350.0
    }

    fn is_offered(&self, game: &Context) -> bool {
        Wearer::find(game).is_some()
    }

    fn enter_scene(&mut self) {
        (self.stay, self.focus, self.loadouts) = Default::default();
    }

    fn update(&mut self, host: &mut Host) {
        self.follow_the_set(host);
        if host.shown_panel() == Some(NAME) {
            self.aim_camera(host);
        }
    }

    fn set_shown(&mut self, is_shown: bool, host: &mut Host) {
        self.handles.let_go();
        match (is_shown, Studio::subject(host.game)) {
            (true, None) => {
                let Some(wearer) = Wearer::find(host.game) else { return };
                host.game.world.insert_one(wearer, Studio::default()).ok();
                self.stay = Some(Stay::ByTab);
            }
            (false, Some(subject)) if self.stay == Some(Stay::ByTab) => {
                host.game.world.remove_one::<Studio>(subject).ok();
            }
            (false, Some(subject)) => _ = host.game.world.insert_one(subject, Studio::default()),
            _ => {}
        }
        if is_shown {
            self.aim_camera(host);
        }
    }

    fn side(&mut self, ui: &mut Ui, host: &mut Host) {
        let Some(wearer) = Wearer::of(host.game) else { return };
        self.focus.joint = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            items::show(ui, &wearer, &mut self.focus, host);
            ui.separator();
            self.numbers.show(ui, &wearer, &mut self.focus, host);
            ui.separator();
            self.loadouts.show(ui, &wearer, &mut self.focus, host);
        });
    }

    fn over_picture(&mut self, ui: &mut Ui, host: &mut Host) {
        self.edge = Some(ui.available_rect_before_wrap().left());
        let Some(wearer) = Wearer::of(host.game) else { return };
        toolbar::show(ui, self, &wearer, host);
        marks::show(ui, self, &wearer, host);
        if let Ok(mut studio) = host.game.world.get::<&mut Studio>(wearer.entity) {
            studio.is_still = self.handles.is_held();
        }
    }

    fn open_file(&mut self, path: &Path, host: &mut Host) -> bool {
        Wearer::of(host.game).is_some_and(|wearer| loadouts::take_dropped(path, &wearer, host))
    }
}

impl StudioPanel {
    /// Opens the tab when the game sends a body to the set, and puts the editor back afterwards.
    fn follow_the_set(&mut self, host: &mut Host) {
        let (was_open, tab) = (host.settings().open, host.settings().panel);
        if tab != NAME {
            self.other_tab = Some(tab);
        }
        match (self.stay, Studio::subject(host.game)) {
            (None, Some(_)) => {
                self.stay = Some(Stay::ByGame { was_open });
                if self.is_offered(host.game) && host.game.settings.get::<StudioSettings>().panel {
                    host.show_panel(NAME);
                    self.aim_camera(host);
                }
            }
            (Some(stay), None) => {
                self.stay = None;
                if tab == NAME {
                    host.set("editor.panel", self.other_tab.unwrap_or("settings"));
                    if stay == (Stay::ByGame { was_open: false }) {
                        host.close();
                    }
                }
            }
            _ => {}
        }
    }

    /// Before a frame, by the end of which an item that was just put on has its place.
    fn aim_camera(&self, host: &Host) {
        let Some(wearer) = Wearer::of(host.game) else { return };
        let Ok(mut studio) = host.game.world.get::<&mut Studio>(wearer.entity) else { return };
        let chosen = wearer.chosen(&self.focus, host.game);
        studio.close_up = chosen.and_then(|it| it.entity).filter(|_| self.view.is_close);
        let picture = host.game.input.picture_size().as_vec2();
        let height = Some(host.picture_rect().height()).filter(|it| *it > 0.0);
        studio.aside =
            self.edge.unwrap_or(self.width()) / 2.0 / height.unwrap_or(picture.y).max(1.0);
    }
}
