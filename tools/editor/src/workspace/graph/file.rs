//! Opening and saving a graph, and showing a file that cannot be opened.

use super::document::{Document, Refusal};
use super::{GraphEditor, Selection, edits};
use crate::Host;
use crate::workspace::chooser::Purpose;
use crate::workspace::fields;
use crate::workspace::requests::{Request, Saving};
use crate::{theme, widgets};
use bunraku::anim::graph::{Graph, GraphError};
use bunraku::prelude::Model;
use egui::{Align, Button, Label, Layout, RichText, ScrollArea, Ui};
use std::io::Read;
use std::path::{Path, PathBuf};

const SUFFIX: &str = ".graph.toml";
/// The lines that are shown on each side of a faulty one.
const CONTEXT_LINES: usize = 6;
const MOST_READ_BYTES: u64 = 1 << 20;

/// Whether a dropped TOML file is meant as a graph. Where one is expected, a broken file is too.
pub(in crate::workspace) fn is_graph(path: &Path, is_expected: bool) -> bool {
    let has_content = |graph: Graph| graph.auto || !graph.layers.is_empty();
    fields::file_name(path).ends_with(SUFFIX) || Graph::load(path).map_or(is_expected, has_content)
}

/// Beside the model's file or, for a model made by code, in the working folder.
fn usual_path(model: &Model, name: &str) -> PathBuf {
    let folder = model.files().next().and_then(Path::parent).unwrap_or(Path::new(""));
    folder.join(name.replace(std::path::is_separator, "_") + SUFFIX)
}

pub(super) fn first(model: &Model, played: Option<&Graph>) -> Result<Document, Malformed> {
    let usual = usual_path(model, model.name());
    match played.map(|graph| (graph, graph.file())) {
        Some((_, Some(file))) => open(file),
        Some((graph, None)) => Ok(Document::new(graph.clone(), usual)),
        None if usual.exists() => open(&usual),
        None => Ok(Document::new(edits::starter(model), usual)),
    }
}

fn open(path: &Path) -> Result<Document, Malformed> {
    Document::open(path).map_err(|error| Malformed::new(path, error))
}

/// A file that is not a graph. Nothing writes to it.
pub(super) struct Malformed {
    path: PathBuf,
    error: GraphError,
    /// The faulty line's number, and the numbered lines around it.
    line: usize,
    excerpt: Vec<(usize, String)>,
}

impl Malformed {
    fn new(path: &Path, error: GraphError) -> Self {
        let place = error.faults().first().and_then(|fault| fault.path.strip_prefix("line "));
        let line = place.and_then(|it| it.split(',').next()?.parse().ok()).unwrap_or(0_usize);
        let mut text = String::new();
        if line > 0 {
            let file = std::fs::File::open(path);
            file.and_then(|file| file.take(MOST_READ_BYTES).read_to_string(&mut text)).ok();
        }
        let near =
            (1..).zip(text.lines()).filter(|(number, _)| line.abs_diff(*number) <= CONTEXT_LINES);
        let excerpt =
            near.map(|(number, text)| (number, text.chars().take(200).collect())).collect();
        Self { path: path.to_owned(), error, line, excerpt }
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::heading(ui, "This file cannot be read");
            ui.label(self.path.display().to_string());
            self.error.faults().iter().for_each(|it| drop(super::diagnostics::entry(ui, it)));
            let frame = egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(4.0);
            if !self.excerpt.is_empty() {
                frame.inner_margin(8.0).show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    ui.spacing_mut().item_spacing.y = 1.0;
                    for (number, text) in &self.excerpt {
                        let color = if *number == self.line { theme::FAULT } else { theme::FAINT };
                        let line = RichText::new(format!("{number:>4}  {text}")).monospace();
                        ui.add(Label::new(line.color(color)).truncate());
                    }
                });
            }
            fields::note(
                ui,
                "It is left as it is. Repair it in a text editor, and it opens by itself.",
            );
        });
    }
}

impl GraphEditor {
    pub(in crate::workspace) fn path(&self) -> &Path {
        self.file.as_ref().map_or_else(|malformed| &*malformed.path, Document::path)
    }

    pub(in crate::workspace) fn is_unsaved(&self) -> bool {
        self.file.as_ref().is_ok_and(Document::is_unsaved)
    }

    pub(in crate::workspace) fn open(&mut self, path: PathBuf) {
        self.take(open(&path));
    }

    /// A new graph for the model, under a name that no file has.
    pub(in crate::workspace) fn start_anew(&mut self) {
        let model = &self.desk.model;
        let name = edits::free_name(model.name(), |name| usual_path(model, name).exists());
        self.take(Ok(Document::new(edits::starter(model), usual_path(model, &name))));
    }

    fn take(&mut self, file: Result<Document, Malformed>) {
        (self.file, self.bound_text) = (file, None);
        (self.desk.layer, self.desk.selection) = (0, Selection::Layer);
        self.desk.canvas.fit();
        self.preview.start_afresh(&self.desk.model);
        self.restore_draft();
    }

    pub(super) fn restore_draft(&mut self) -> bool {
        let Ok(document) = &mut self.file else { return false };
        let name = fields::file_name(document.path());
        self.messages.extend(match document.restore_draft() {
            Ok(true) => {
                Some((false, format!("The unsaved edits of {name} are back; Undo drops them")))
            }
            Ok(false) => None,
            Err(error) => Some((true, error.to_string())),
        });
        document.is_unsaved()
    }

    pub(in crate::workspace) fn keep_draft(&mut self, host: &mut Host) {
        if let Ok(Err(error)) = self.file.as_mut().map(Document::keep_draft) {
            host.warn(format!("Save the graph elsewhere, or its edits end with the game: {error}"));
        }
    }

    pub(in crate::workspace) fn discard(&mut self) {
        self.file.iter_mut().for_each(Document::discard);
    }

    /// By default, to its own file.
    pub(in crate::workspace) fn save(
        &mut self,
        path: Option<&Path>,
        may_replace: bool,
    ) -> Result<(), Refusal> {
        let path = path.unwrap_or(self.path()).to_owned();
        let document = self.file.as_mut().map_err(|it| Refusal::Fault(it.error.to_string()))?;
        document.save(&path, may_replace)
    }

    pub(super) fn follow_file(&mut self) {
        match &mut self.file {
            Ok(document) => {
                self.messages.extend(document.follow_file().err().map(|it| (true, it.to_string())));
            }
            Err(malformed) => match open(&malformed.path) {
                Ok(document) => self.take(Ok(document)),
                Err(newer) => *malformed = newer,
            },
        }
    }

    pub(super) fn file_bar(&mut self, ui: &mut Ui) -> Option<Request> {
        let (path, mut request) = (self.path().to_owned(), None);
        let mut document = self.file.as_mut().ok();
        let button = |ui: &mut Ui, is_enabled: bool, label: &str, about: &str| {
            // A disabled button lies in a scope of its own, which would not wrap.
            if ui.available_size_before_wrap().x < 20.0 + 7.0 * label.len() as f32 {
                ui.end_row();
            }
            ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(about).clicked()
        };
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            let is_open = document.is_some();
            for (is_enabled, label, about, wish) in [
                (true, "New", "A new graph for this model", Request::NewGraph),
                (
                    true,
                    "Open graph…",
                    "Or drop one on the window",
                    Request::Choose(Purpose::OpenGraph),
                ),
                (is_open, "Save", "Ctrl+S", Request::Save(Saving::default())),
                (is_open, "Save as…", "Under another name", Request::Choose(Purpose::SaveGraph)),
            ] {
                if button(ui, is_enabled, label, about) {
                    request = Some(wish);
                }
            }
            let Some(document) = &mut document else { return };
            ui.separator();
            if button(ui, document.can_undo(), "Undo", "Ctrl+Z") {
                document.undo();
            }
            if button(ui, document.can_redo(), "Redo", "Ctrl+Y") {
                document.redo();
            }
            let rest = egui::vec2(ui.available_size_before_wrap().x.max(120.0), 20.0);
            ui.allocate_ui_with_layout(rest, Layout::right_to_left(Align::Center), |ui| {
                if document.is_unsaved() {
                    ui.colored_label(theme::WARNING, "unsaved");
                } else {
                    fields::note(ui, if document.has_file() { "saved" } else { "no file yet" });
                }
                let name = Label::new(RichText::new(fields::file_name(&path)).strong()).truncate();
                ui.add(name).on_hover_text(path.display().to_string());
            });
        });
        ui.separator();
        request
    }
}
