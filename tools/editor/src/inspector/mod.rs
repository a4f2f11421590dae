//! The frame inspector: times, passes, images, memory and entities.

mod canvas;
mod entities;
mod format;
mod memory;
mod names;
mod passes;
mod placement;
mod tapping;
#[cfg(test)]
mod tests;
mod times;
mod units;
mod viewer;

use crate::{Host, Panel};
use bunraku::{
    graph::{FrameGraph, Outline},
    prelude::*,
};
use egui::{Align, Layout, ScrollArea, Ui};
use memory::Memory;

/// Seconds between two lists of the device's memory.
const MEMORY_PERIOD: f64 = 0.5;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Page {
    #[default]
    Passes,
    Images,
    Memory,
    Entities,
}

/// It measures nothing while its tab is not in front.
#[derive(Default)]
pub(crate) struct InspectorPanel {
    is_shown: bool,
    /// Whether the times stand still, to be read.
    is_held: bool,
    page: Page,
    times: times::Times,
    /// Of the frame before.
    outline: Option<Outline>,
    memory: Option<Memory>,
    next_memory: f64,
    wants_memory: bool,
    passes: passes::PassList,
    entities: entities::EntityList,
    viewer: viewer::Viewer,
}

impl Panel for InspectorPanel {
    fn name(&self) -> &'static str {
        "inspector"
    }

    fn title(&self) -> &'static str {
        "Frame"
    }

    fn width(&self) -> f32 {
        400.0
    }

    fn join(&mut self, app: &mut App) -> Result<()> {
        app.add_render_feature::<tapping::Tapping>();
        Ok(())
    }

    fn enter_scene(&mut self) {
        *self = Self { page: self.page, ..Self::default() };
    }

    fn set_shown(&mut self, is_shown: bool, _: &mut Host) {
        (self.is_shown, self.times.last_frame) = (is_shown, None);
    }

    fn update(&mut self, host: &mut Host) {
        if !self.is_shown {
            return;
        }
        let stats = host.game.frame_stats();
        self.times.record(stats.filter(|_| !self.is_held));
        if self.page == Page::Memory && host.desk.time >= self.next_memory {
            (self.wants_memory, self.next_memory) = (true, host.desk.time + MEMORY_PERIOD);
        }
    }

    fn side(&mut self, ui: &mut Ui, host: &mut Host) {
        self.times.show(ui);
        ui.separator();
        ui.horizontal(|ui| self.show_pages(ui));
        if self.page == Page::Entities {
            return self.entities.show(ui, host);
        }
        let Some(outline) = &self.outline else {
            ui.weak("No frame has been drawn yet.");
            return;
        };
        ScrollArea::vertical().id_salt(self.page).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            match (self.page, &self.memory) {
                (Page::Passes, _) => self.passes.show(ui, outline, &self.times, &mut self.viewer),
                (Page::Images, _) => passes::show_images(ui, outline, &mut self.viewer),
                (_, Some(memory)) => memory.show(ui, outline),
                _ => {}
            }
        });
    }

    fn over_picture(&mut self, ui: &mut Ui, host: &mut Host) {
        self.viewer.request = None;
        match (self.page, &self.outline) {
            (Page::Entities, _) => self.entities.mark_selected(ui, host),
            (_, Some(outline)) => self.viewer.show(ui, outline, host),
            _ => {}
        }
    }
}

impl InspectorPanel {
    fn show_pages(&mut self, ui: &mut Ui) {
        for (page, name) in [
            (Page::Passes, "Passes"),
            (Page::Images, "Images"),
            (Page::Memory, "Memory"),
            (Page::Entities, "Entities"),
        ] {
            ui.selectable_value(&mut self.page, page, name);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.toggle_value(&mut self.is_held, "Hold").on_hover_text("Keeps the times as they are");
            if self.page == Page::Passes {
                ui.toggle_value(&mut self.passes.is_sorted, "Sort")
                    .on_hover_text("Puts the slowest pass first");
            }
        });
    }

    /// Comes once in each frame that is drawn. Returns what the viewer wants of it.
    fn look_at(&mut self, graph: &FrameGraph) -> Option<tapping::Request> {
        if !self.is_shown {
            return None;
        }
        self.outline = graph.outline();
        if std::mem::take(&mut self.wants_memory) {
            self.memory = Some(Memory::of(graph.device()));
        }
        self.viewer.request
    }
}
