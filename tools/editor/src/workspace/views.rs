//! The three views, and which of their parts goes where.

use super::chooser::Purpose;
use super::requests::Request;
use super::{WorkspacePanel, clips, fields, skin, subject, timeline};
use crate::{Host, theme};
use egui::{Panel, Ui};

/// In a window of fewer points across, a view has two pages instead of a third column.
const THREE_COLUMNS: f32 = 1100.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum View {
    #[default]
    Clips,
    Rig,
    Graph,
}

fn is_narrow(host: &Host) -> bool {
    host.picture_rect().width() < THREE_COLUMNS
}

impl WorkspacePanel {
    /// The side panel.
    pub(super) fn column(&mut self, ui: &mut Ui, host: &Host) -> Option<Request> {
        let request = self.subject.as_mut().and_then(|it| it.graph.read_shortcuts(ui));
        let request = request.or(self.header(ui, host));
        let Some(subject) = &mut self.subject else { return request };
        match (self.view, self.is_turned && is_narrow(host)) {
            (View::Clips, _) => return request.or(clips::list(ui, subject)),
            (View::Rig, false) => skin::joints(ui, subject),
            (View::Rig, true) => skin::report(ui, subject),
            (View::Graph, false) => subject.graph.form(ui),
            (View::Graph, true) => subject.graph.controls(ui),
        }
        request
    }

    /// The rest of the window.
    pub(super) fn panels(&mut self, ui: &mut Ui, host: &mut Host) -> Option<Request> {
        let (subject, room, mut request) = (self.subject.as_mut()?, ui.available_size(), None);
        if self.view != View::Graph {
            Panel::bottom("timeline").show_inside(ui, |ui| timeline::show(ui, subject));
        }
        match (self.view, is_narrow(host)) {
            (View::Rig, false) => {
                let report = Panel::right("rig").default_size(270.0).size_range(220.0..=420.0);
                report.show_inside(ui, |ui| fields::contained(ui, |ui| skin::report(ui, subject)));
            }
            (View::Graph, false) => {
                let widths = (0.3 * room.x)..=(room.x - 240.0).max(0.3 * room.x);
                let board = Panel::right("graph").default_size(0.69 * room.x).size_range(widths);
                request = board.show_inside(ui, |ui| subject.graph.board(ui)).inner;
                let controls = Panel::bottom("drive").resizable(true).default_size(0.46 * room.y);
                let controls = controls.size_range(60.0..=(0.8 * room.y).max(60.0));
                controls.show_inside(ui, |ui| subject.graph.controls(ui));
            }
            (View::Graph, true) if !self.is_turned => {
                let board = Panel::right("whole graph").resizable(false).exact_size(room.x);
                return board.show_inside(ui, |ui| subject.graph.board(ui)).inner;
            }
            _ => {}
        }
        self.viewport(ui, host);
        request
    }

    fn header(&mut self, ui: &mut Ui, host: &Host) -> Option<Request> {
        let mut request = None;
        ui.horizontal(|ui| {
            let name = self.subject.as_ref().map_or("No model", |it| it.rig.model.name());
            let (mut cast, width) = (Vec::new(), ui.available_width() - 106.0);
            let chosen = fields::menu(ui, "Model", name, width, || {
                cast = subject::cast(host.game);
                cast.iter().map(|(_, name)| name.clone()).collect()
            });
            let chosen = cast.iter().find(|(_, name)| Some(name) == chosen.as_ref());
            request = chosen.map(|(entity, _)| Request::OpenCharacter(*entity));
            if ui.button("Open model…").clicked() {
                request = Some(Request::Choose(Purpose::OpenModel));
            }
        });
        if let Some(arrival) = &self.arrival {
            fields::waiting(ui, &format!("Reading {}", arrival.name));
        }
        if let Some(failure) = &self.failure {
            ui.colored_label(theme::FAULT, failure);
            if ui.small_button("Dismiss").clicked() {
                self.failure = None;
            }
        }
        if self.subject.is_none() {
            let hint = "Open a glTF, FBX, OBJ or BVH file, or drop one on the window.";
            if self.arrival.is_none() {
                fields::note(ui, hint);
            }
            return request;
        }
        let views = [(View::Clips, "Clips"), (View::Rig, "Rig"), (View::Graph, "Graph")];
        if fields::tabs(ui, &mut self.view, &views) {
            (self.shows_skeleton, self.is_turned) = (self.view == View::Rig, false);
        }
        let pages = match self.view {
            View::Clips => None,
            View::Rig => Some([(false, "Joints"), (true, "Mapping")]),
            View::Graph => Some([(false, "Edit"), (true, "Drive")]),
        };
        if let Some(pages) = pages.filter(|_| is_narrow(host)) {
            fields::tabs(ui, &mut self.is_turned, &pages);
        }
        ui.separator();
        request
    }
}
