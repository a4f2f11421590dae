//! The animation workspace: one model's clips, rig and graph, on a set of its own.

mod chooser;
mod clips;
mod fields;
mod graph;
mod humanoid;
mod paint;
mod requests;
mod rig;
mod set;
mod skin;
mod subject;
mod task;
#[cfg(test)]
mod tests;
mod timeline;
mod viewport;

use crate::theme;
use crate::{Host, Panel};
use bunraku::prelude::*;
use chooser::Purpose;
use egui::{RichText, Ui};
use requests::{Dialog, Request};
use set::{Frame, Orbit, Set};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use subject::{Arrival, Reason, Subject};

/// A longer frame than this, in seconds, is a stall, through which nothing plays on.
const LONGEST_FRAME: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum View {
    #[default]
    Clips,
    Rig,
    Graph,
}

#[derive(Default)]
pub(crate) struct WorkspacePanel {
    is_shown: bool,
    view: View,
    subject: Option<Subject>,
    arrival: Option<Arrival>,
    /// A graph that waits for a model to play it.
    waiting_graph: Option<PathBuf>,
    /// Why the last model or its clips did not come.
    failure: Option<String>,
    dialog: Option<Dialog>,
    set: Option<Set>,
    orbit: Orbit,
    frame: Option<Frame>,
    shows_skeleton: bool,
    last_time: f64,
}

impl Panel for WorkspacePanel {
    fn name(&self) -> &'static str {
        "workspace"
    }

    fn title(&self) -> &'static str {
        "Animation"
    }

    fn width(&self) -> f32 {
        336.0
    }

    fn enter_scene(&mut self) {
        self.set = None;
        self.arrival.take_if(|it| matches!(it.reason, Reason::InGame(_)));
        self.dialog = None;
        if let Some(subject) = &mut self.subject {
            subject.graph.preview.forget_character();
        }
    }

    fn set_shown(&mut self, is_shown: bool, host: &mut Host) {
        self.is_shown = is_shown;
        if let Some(set) = self.set.take() {
            set.despawn(host.game);
        }
        if let Some(subject) = &mut self.subject {
            subject.graph.keep_draft(host);
        }
    }

    fn update(&mut self, host: &mut Host) {
        if !self.is_shown {
            return;
        }
        let now = host.game.clocks.real_time();
        let seconds = (now - std::mem::replace(&mut self.last_time, now)).clamp(0.0, LONGEST_FRAME);
        self.receive(host);
        let Some(subject) = &mut self.subject else { return };
        if let Err(error) = subject.collect(host) {
            self.failure = Some(error.to_string());
        }
        subject.graph.update(host, seconds as f32);
        if self.view != View::Graph {
            let model = Arc::clone(subject.model());
            subject.playhead.advance(&model, seconds as f32);
        }
        if let Err(error) = self.stage(host) {
            host.warn(error);
            host.close();
        }
    }

    fn side(&mut self, ui: &mut Ui, host: &mut Host) {
        let request = fields::contained(ui, |ui| self.column(ui, host));
        self.serve(request, host);
    }

    fn over_picture(&mut self, ui: &mut Ui, host: &mut Host) {
        let request = self.subject.as_mut().and_then(|subject| {
            if self.view == View::Graph {
                return subject.graph.panels(ui);
            }
            egui::Panel::bottom("timeline").show_inside(ui, |ui| timeline::show(ui, subject));
            if self.view == View::Rig {
                let panel = egui::Panel::right("rig").default_size(270.0).size_range(220.0..=420.0);
                panel.show_inside(ui, |ui| fields::contained(ui, |ui| skin::report(ui, subject)));
            }
            None
        });
        self.viewport(ui, host);
        self.serve(request, host);
        self.show_dialog(ui.ctx(), host);
    }

    fn open_file(&mut self, path: &Path, host: &mut Host) -> bool {
        let request = if Purpose::OpenModel.accepts(path) {
            match &self.dialog {
                Some(dialog) if dialog.is_for(Purpose::Borrow) => Request::Borrow(path.into()),
                _ => Request::OpenModel(path.into(), Reason::Dropped),
            }
        } else if Purpose::OpenGraph.accepts(path) && graph::is_graph(path, self.is_shown) {
            Request::OpenGraph(path.into())
        } else {
            return false;
        };
        self.dialog = None;
        self.serve(Some(request), host);
        true
    }
}

impl WorkspacePanel {
    fn column(&mut self, ui: &mut Ui, host: &Host) -> Option<Request> {
        let request = self.subject.as_mut().and_then(|it| it.graph.read_shortcuts(ui));
        let request = request.or(self.header(ui, host));
        request.or(self.subject.as_mut().and_then(|subject| match self.view {
            View::Clips => clips::list(ui, subject),
            View::Rig => {
                skin::joints(ui, subject);
                None
            }
            View::Graph => {
                subject.graph.form(ui);
                None
            }
        }))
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
            ui.label(RichText::new(hint).color(theme::FAINT));
            return request;
        }
        let views = [(View::Clips, "Clips"), (View::Rig, "Rig"), (View::Graph, "Graph")];
        if fields::tabs(ui, &mut self.view, &views) {
            self.shows_skeleton = self.view == View::Rig;
        }
        ui.separator();
        request
    }

    /// Takes the model that has arrived, or else sends for the game's first character.
    fn receive(&mut self, host: &mut Host) {
        let Some(arrival) = &mut self.arrival else {
            let request = match self.subject {
                Some(_) => self.waiting_graph.take().map(Request::OpenGraph),
                None if self.failure.is_some() => None,
                None => subject::cast(host.game).first().map(|it| Request::OpenCharacter(it.0)),
            };
            return self.serve(request, host);
        };
        let (Some(rig), reason) = (arrival.task.poll(), arrival.reason) else { return };
        self.arrival = None;
        match (rig, &mut self.subject) {
            (Err(error), _) => self.failure = Some(error.to_string()),
            (Ok(rig), Some(subject)) if reason == Reason::Reloaded => subject.replace_rig(rig),
            (Ok(rig), Some(subject))
                if reason == Reason::Dropped
                    && rig.model.parts().is_empty()
                    && !subject.rig.model.parts().is_empty() =>
            {
                subject.borrow(move || Ok(rig.model));
                self.view = View::Clips;
            }
            (Ok(rig), _) => self.serve(Some(Request::Show(Box::new(rig), reason)), host),
        }
    }

    fn stage(&mut self, host: &mut Host) -> Result<()> {
        let (picture, game) = (host.picture_rect(), &mut *host.game);
        let Some(subject) = &mut self.subject else { return Ok(()) };
        if let Some(broken) = self.set.take_if(|set| !set.is_whole(game)) {
            broken.despawn(game);
        }
        let set = match &mut self.set {
            Some(set) => set,
            none => none.insert(Set::spawn(game)?),
        };
        if self.arrival.is_none() {
            self.arrival = set.reloaded(game, &subject.rig.model);
        }
        let right = Quat::from_rotation_y(self.orbit.yaw) * Vec3::X;
        let shot = subject.stage(game, set, self.view == View::Graph, right);
        set.aim(game, self.orbit, self.frame.unwrap_or(Frame { picture, free: picture }), shot);
        Ok(())
    }
}
