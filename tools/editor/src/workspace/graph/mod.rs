//! Editing an animation graph while it plays.

mod arrows;
mod blend;
mod diagnostics;
mod diagram;
mod document;
mod drive;
mod edits;
mod file;
mod forms;
mod layout;
mod nodes;
mod preview;
mod state_form;
mod transition_form;

pub(super) use document::Refusal;
pub(super) use file::is_graph;

use super::fields;
use super::requests::{Request, Saving};
use crate::Host;
use bunraku::anim::Clip;
use bunraku::anim::graph::{Event, Fault, Graph, Layer};
use bunraku::prelude::*;
use bunraku_characters::Character;
use document::Document;
use egui::{Id, Key, Modifiers, Panel, ScrollArea, Ui};
use file::Malformed;
use preview::Preview;
use std::sync::Arc;

/// The seconds between two looks at the graph's file.
const WATCH_INTERVAL: f32 = 0.5;

/// What the form shows. Indices are within the chosen layer.
#[derive(Clone, Debug, PartialEq)]
enum Selection {
    Graph,
    Roles,
    Events,
    Layer,
    State(usize),
    Transition(usize),
    Parameter(String),
}

/// The names that a graph may use.
#[derive(Default)]
struct Names {
    clips: Vec<String>,
    joints: Vec<String>,
    parameters: Vec<String>,
}

/// What the views of a graph share.
struct Desk {
    model: Arc<Model>,
    names: Names,
    layer: usize,
    selection: Selection,
    faults: Vec<Fault>,
    canvas: diagram::Canvas,
}

pub(super) struct GraphEditor {
    pub preview: Preview,
    file: Result<Document, Malformed>,
    desk: Desk,
    /// The layer that `auto` gives. The views see it as the first of the graph's own.
    generated: Option<Layer>,
    /// The document's text when it was last bound.
    bound_text: Option<String>,
    /// For the user, and whether each is a warning.
    messages: Vec<(bool, String)>,
    unwatched_seconds: f32,
}

impl GraphEditor {
    /// Opens the graph that the game's character plays, or the one beside the model, or a new one.
    pub(super) fn new(model: &Arc<Model>, character: Option<(Entity, &Character)>) -> Self {
        let mut editor = Self {
            preview: Preview::new(model),
            file: file::first(model, character.map(|(_, it)| it.animator().graph().source())),
            desk: Desk {
                model: Arc::clone(model),
                names: Names::default(),
                layer: 0,
                selection: Selection::Layer,
                faults: Vec::new(),
                canvas: diagram::Canvas::default(),
            },
            generated: None,
            bound_text: None,
            messages: Vec::new(),
            unwatched_seconds: 0.0,
        };
        let is_restored = editor.restore_draft();
        editor.set_model(model);
        if let Some((entity, _)) = character {
            editor.preview.attach(entity, !is_restored);
        }
        editor
    }

    /// The same model with other clips, or as its file now has it.
    pub(super) fn set_model(&mut self, model: &Arc<Model>) {
        let skeleton = model.skeleton();
        self.desk.names.clips = model.clips().iter().map(|clip| clip.name().into()).collect();
        self.desk.names.joints =
            (0..skeleton.joint_count()).map(|it| skeleton.name(it).into()).collect();
        (self.desk.model, self.bound_text) = (Arc::clone(model), None);
        self.preview.start_afresh(model);
        self.rebind();
    }

    pub(super) fn update(&mut self, host: &mut Host, seconds: f32) {
        self.unwatched_seconds += seconds;
        if self.unwatched_seconds > WATCH_INTERVAL {
            self.unwatched_seconds = 0.0;
            self.follow_file();
        }
        if self.file.as_ref().is_ok_and(|document| !document.is_mid_gesture()) {
            self.keep_draft(host);
        }
        for (is_warning, message) in self.messages.drain(..) {
            if is_warning { host.warn(message) } else { host.notify(message) }
        }
        self.rebind();
        self.preview.advance(host.game, &self.desk.model, seconds);
    }

    /// Brings all that follows from the document up to date. A faulty graph leaves the last good
    /// one playing.
    fn rebind(&mut self) {
        let Ok(document) = &self.file else { return };
        if self.bound_text.as_deref() == Some(document.text()) {
            return;
        }
        self.bound_text = Some(document.text().to_owned());
        let (graph, model) = (document.graph(), &self.desk.model);
        let expanded = graph.expanded(model.clips().iter().map(Clip::name)).ok();
        self.generated =
            expanded.filter(|_| graph.auto).and_then(|it| it.layers.into_iter().next());
        self.desk.faults = match graph.bind(model.skeleton(), model.clips()) {
            Ok(bound) => {
                self.preview.play(Arc::clone(&bound));
                bound.warnings().to_vec()
            }
            Err(error) => error.faults().to_vec(),
        };
        let own = graph.parameters.keys().filter(|it| !self.preview.built_in.contains(it));
        self.desk.names.parameters = self.preview.built_in.iter().chain(own).cloned().collect();
        self.desk.canvas.forget_plan();
    }

    /// Lets `view` change a copy of the graph, and makes any change a step of the document.
    fn edit(
        &mut self,
        ui: &mut Ui,
        view: impl FnOnce(&mut Ui, &mut Graph, &mut Desk, &mut Preview),
    ) {
        self.rebind();
        let Ok(document) = &mut self.file else { return };
        let mut graph = document.graph().clone();
        graph.layers.splice(..0, self.generated.clone());
        self.desk.settle(&graph);
        view(ui, &mut graph, &mut self.desk, &mut self.preview);
        let graph = edits::folded(graph, self.generated.as_ref());
        if self.generated.is_some() && !graph.auto {
            let message = "The base layer is now written out in the graph, in place of its roles";
            self.messages.push((false, message.into()));
        }
        document.edit(graph, gesture(ui.ctx()));
    }

    pub(super) fn edit_events(&mut self, ui: &mut Ui, view: impl FnOnce(&mut Ui, &mut Vec<Event>)) {
        self.edit(ui, |ui, graph, _, _| view(ui, &mut graph.events));
    }

    /// Before any text field can take them for its own.
    pub(super) fn read_shortcuts(&mut self, ui: &Ui) -> Option<Request> {
        let document = self.file.as_mut().ok()?;
        let pressed = |modifiers, key| {
            let is_pressed = ui.input_mut(|it| it.consume_key(Modifiers::COMMAND | modifiers, key));
            if is_pressed {
                ui.memory_mut(|memory| memory.stop_text_input());
            }
            is_pressed
        };
        if pressed(Modifiers::SHIFT, Key::Z) || pressed(Modifiers::NONE, Key::Y) {
            document.redo();
        } else if pressed(Modifiers::NONE, Key::Z) {
            document.undo();
        }
        pressed(Modifiers::NONE, Key::S).then(|| Request::Save(Saving::default()))
    }

    /// The form of whatever is selected.
    pub(super) fn form(&mut self, ui: &mut Ui) {
        if self.file.is_err() {
            fields::note(ui, "There is nothing to edit until the file can be read.");
        }
        self.edit(ui, |ui, graph, desk, preview| {
            let pages = [
                (Selection::Graph, "General"),
                (Selection::Roles, "Roles"),
                (Selection::Events, "Events"),
                (Selection::Layer, "Layer"),
            ];
            ui.horizontal(|ui| {
                for (page, label) in pages {
                    ui.selectable_value(&mut desk.selection, page, label);
                }
            });
            let area = ScrollArea::vertical().id_salt(desk.form_id()).auto_shrink(false);
            area.show(ui, |ui| {
                ui.push_id(desk.form_id(), |ui| forms::show(ui, graph, desk, preview))
            });
        });
    }

    /// The parameters and triggers.
    pub(super) fn controls(&mut self, ui: &mut Ui) {
        fields::contained(ui, |ui| self.edit(ui, |ui, graph, _, it| drive::show(ui, graph, it)));
    }

    /// The file's buttons, the diagram and its diagnostics.
    pub(super) fn board(&mut self, ui: &mut Ui) -> Option<Request> {
        fields::contained(ui, |ui| {
            let request = self.file_bar(ui);
            match &self.file {
                Err(malformed) => malformed.show(ui),
                Ok(_) => self.edit(ui, |ui, graph, desk, preview| {
                    let list = Panel::bottom("diagnostics").frame(egui::Frame::NONE);
                    list.show_inside(ui, |ui| diagnostics::show(ui, graph, desk));
                    diagram::show(ui, graph, desk, preview);
                }),
            }
            request
        })
    }
}

impl Desk {
    /// Drops a choice of something that undo or an edit has taken away.
    fn settle(&mut self, graph: &Graph) {
        self.layer = self.layer.min(graph.layers.len().saturating_sub(1));
        let layer = graph.layers.get(self.layer);
        self.selection = match (self.selection.clone(), layer) {
            (Selection::Parameter(name), _) if !graph.parameters.contains_key(&name) => {
                Selection::Graph
            }
            (Selection::State(index), Some(it)) if index >= it.states.len() => Selection::Layer,
            (Selection::Transition(index), Some(it)) if index >= it.transitions.len() => {
                Selection::Layer
            }
            (Selection::State(_) | Selection::Transition(_), None) => Selection::Layer,
            (selection, _) => selection,
        };
    }

    /// Keeps one thing's half-typed text from the next. A parameter keeps it while it is renamed.
    fn form_id(&self) -> Id {
        let index = match self.selection {
            Selection::State(index) | Selection::Transition(index) => index,
            _ => 0,
        };
        Id::new((std::mem::discriminant(&self.selection), self.layer, index))
    }

    fn clip_length(&self, name: &str) -> Option<f32> {
        self.model.clips().iter().find(|clip| clip.name() == name).map(Clip::duration)
    }
}

/// The widget that is being dragged or typed in.
fn gesture(context: &egui::Context) -> Option<Id> {
    let is_typing = context.text_edit_focused() && !context.input(|it| it.pointer.any_click());
    let typed_in = context.memory(|memory| memory.focused()).filter(|_| is_typing);
    context.dragged_id().or(context.drag_stopped_id()).or(typed_in)
}
