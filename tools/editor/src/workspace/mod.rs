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
mod views;

use crate::{Host, Panel};
use bunraku::prelude::*;
use chooser::Purpose;
use egui::Ui;
use requests::{Dialog, Request};
use set::{Frame, Orbit, Set};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use subject::{Arrival, Reason, Subject};
use views::View;

/// A longer frame than this, in seconds, is a stall, through which nothing plays on.
const LONGEST_FRAME: f64 = 0.25;

#[derive(Default)]
pub(crate) struct WorkspacePanel {
    is_shown: bool,
    view: View,
    /// In a narrow window, whether the view shows its second page.
    is_turned: bool,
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
        // The first layout then has the model, and the first picture is framed by it.
        self.update(host);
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
        let request = self.panels(ui, host);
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
    /// Takes the model that has arrived, or else sends for the game's first character.
    fn receive(&mut self, host: &mut Host) {
        if self.arrival.is_none() {
            let request = match self.subject {
                Some(_) => self.waiting_graph.take().map(Request::OpenGraph),
                None if self.failure.is_some() => None,
                None => subject::cast(host.game).first().map(|it| Request::OpenCharacter(it.0)),
            };
            self.serve(request, host);
        }
        let Some(arrival) = &mut self.arrival else { return };
        let (Some(rig), reason) = (arrival.task.poll(host.game), arrival.reason) else { return };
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
