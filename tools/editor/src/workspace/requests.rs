//! What the user asks to open and to save, and the questions that keep work from being lost.

use super::chooser::{Chooser, Purpose};
use super::graph::Refusal;
use super::rig::Rig;
use super::set::Orbit;
use super::subject::{Arrival, Reason, Subject};
use super::{View, WorkspacePanel, fields};
use crate::Host;
use bunraku::prelude::*;
use egui::{Id, Modal, RichText, Ui};
use std::path::PathBuf;

pub(super) enum Request {
    Choose(Purpose),
    OpenModel(PathBuf, Reason),
    OpenCharacter(Entity),
    /// A model that has arrived takes the place of the open one.
    Show(Box<Rig>, Reason),
    Borrow(PathBuf),
    OpenGraph(PathBuf),
    NewGraph,
    Save(Saving),
}

#[derive(Default)]
pub(super) struct Saving {
    /// By default, the graph's own file.
    pub path: Option<PathBuf>,
    pub may_replace: bool,
    /// What waits for it to succeed.
    pub then: Option<Box<Request>>,
}

pub(super) enum Dialog {
    Choose(Chooser),
    /// The request would close a graph that has unsaved edits.
    Unsaved(Request),
    /// Saving would lose what this says.
    Replace(String, Saving),
}

impl Dialog {
    pub(super) fn is_for(&self, purpose: Purpose) -> bool {
        matches!(self, Self::Choose(chooser) if chooser.purpose == purpose)
    }
}

impl WorkspacePanel {
    pub(super) fn serve(&mut self, request: Option<Request>, host: &mut Host) {
        let Some(request) = request else { return };
        let is_unsaved = self.subject.as_ref().is_some_and(|it| it.graph.is_unsaved());
        match (request, &mut self.subject) {
            (Request::OpenGraph(path), subject) if subject.is_none() || self.arrival.is_some() => {
                self.waiting_graph = Some(path);
            }
            (request @ (Request::Show(..) | Request::OpenGraph(_) | Request::NewGraph), _)
                if is_unsaved =>
            {
                self.dialog = Some(Dialog::Unsaved(request));
            }
            (Request::Choose(purpose), subject) => {
                let near = subject.as_ref().map(|it| it.graph.path());
                self.dialog = Some(Dialog::Choose(Chooser::new(purpose, near)));
            }
            (Request::OpenModel(path, reason), _) => {
                self.arrival = Some(Arrival::of_file(path, reason));
            }
            (Request::OpenCharacter(entity), _) => {
                let instance = host.game.world.get::<&ModelInstance>(entity).ok();
                self.arrival = instance.map(|it| Arrival::of_instance(&it, Reason::InGame(entity)));
            }
            (Request::Show(rig, reason), _) => {
                let entity = if let Reason::InGame(entity) = reason { Some(entity) } else { None };
                self.subject = Some(Subject::new(*rig, entity, host.game));
                (self.orbit, self.failure) = (Orbit::default(), None);
            }
            (Request::Borrow(path), Some(subject)) => {
                subject.borrow(move || Ok(Model::load(path)?.into()));
                self.failure = None;
            }
            (Request::OpenGraph(path), Some(subject)) => {
                subject.graph.open(path);
                self.view = View::Graph;
            }
            (Request::NewGraph, Some(subject)) => subject.graph.start_anew(),
            (Request::Save(saving), Some(subject)) => {
                match subject.graph.save(saving.path.as_deref(), saving.may_replace) {
                    Ok(()) => {
                        host.notify(format!("Saved {}", subject.graph.path().display()));
                        self.serve(saving.then.map(|it| *it), host);
                    }
                    Err(Refusal::Loses(what)) => self.dialog = Some(Dialog::Replace(what, saving)),
                    Err(Refusal::Fault(fault)) => host.warn(fault),
                }
            }
            (_, None) => {}
        }
    }

    pub(super) fn show_dialog(&mut self, context: &egui::Context, host: &mut Host) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let name = self.subject.as_ref().map(|it| fields::file_name(it.graph.path()));
        let modal = Modal::new(Id::new("workspace dialog")).show(context, |ui| {
            ui.set_width(460.0);
            match &mut dialog {
                Dialog::Choose(chooser) => chooser.show(ui),
                Dialog::Unsaved(_) => {
                    let text =
                        format!("{} has edits that are not saved.", name.unwrap_or_default());
                    ask(
                        ui,
                        "Save first?",
                        &text,
                        &[(Answer::Yes, "Save it"), (Answer::No, "Discard")],
                    )
                }
                Dialog::Replace(what, _) => {
                    ask(ui, "Replace the file?", what, &[(Answer::Yes, "Replace")])
                }
            }
        });
        let answer = modal.inner.or(modal.should_close().then_some(Answer::Cancel));
        let request = match (answer, dialog) {
            (None, dialog) => return self.dialog = Some(dialog),
            (Some(Answer::Cancel), _) => return self.waiting_graph = None,
            (Some(_), Dialog::Choose(chooser)) => chooser.request(),
            (Some(Answer::Yes), Dialog::Unsaved(request)) => {
                Request::Save(Saving { then: Some(Box::new(request)), ..Saving::default() })
            }
            (Some(Answer::No), Dialog::Unsaved(request)) => {
                self.subject.iter_mut().for_each(|subject| subject.graph.discard());
                request
            }
            (Some(_), Dialog::Replace(_, saving)) => {
                Request::Save(Saving { may_replace: true, ..saving })
            }
        };
        self.serve(Some(request), host);
    }
}

#[derive(Clone, Copy)]
pub(super) enum Answer {
    Yes,
    No,
    Cancel,
}

fn ask(ui: &mut Ui, title: &str, text: &str, answers: &[(Answer, &str)]) -> Option<Answer> {
    ui.label(RichText::new(title).heading());
    ui.label(text);
    buttons(ui, answers)
}

/// A row of these answers, and one that cancels.
pub(super) fn buttons(ui: &mut Ui, answers: &[(Answer, &str)]) -> Option<Answer> {
    ui.add_space(8.0);
    let mut chosen = None;
    ui.horizontal(|ui| {
        for (answer, label) in answers.iter().chain(&[(Answer::Cancel, "Cancel")]) {
            chosen = chosen.or(ui.button(*label).clicked().then_some(*answer));
        }
    });
    chosen
}
