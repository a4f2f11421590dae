//! Picks a file by its path, or from a list of its folder.

use super::fields;
use super::requests::{Answer, Request, Saving, buttons};
use super::subject::Reason;
use crate::widgets;
use egui::{Key, RichText, ScrollArea, TextEdit, Ui};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

const MOST_ENTRIES: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    OpenModel,
    Borrow,
    OpenGraph,
    SaveGraph,
}

impl Purpose {
    pub(super) fn accepts(self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match self {
            Self::OpenModel | Self::Borrow => {
                ["gltf", "glb", "fbx", "obj", "bvh"].contains(&extension.as_str())
            }
            Self::OpenGraph | Self::SaveGraph => extension == "toml",
        }
    }

    fn title_and_verb(self) -> (&'static str, &'static str) {
        match self {
            Self::OpenModel => ("Open a model", "Open"),
            Self::Borrow => ("Borrow the clips of a file", "Borrow"),
            Self::OpenGraph => ("Open a graph", "Open"),
            Self::SaveGraph => ("Save the graph as", "Save here"),
        }
    }
}

pub(super) struct Chooser {
    pub purpose: Purpose,
    path: String,
    /// The folder of `path`, and what it holds: whether each is a file, and its name.
    folder: Option<PathBuf>,
    entries: Vec<(bool, String)>,
}

impl Chooser {
    /// Starts beside the file `near`.
    pub(super) fn new(purpose: Purpose, near: Option<&Path>) -> Self {
        let near = std::path::absolute(near.unwrap_or(Path::new("file"))).unwrap_or_default();
        let path = match (purpose, near.parent()) {
            (Purpose::SaveGraph, _) | (_, None) => near.display().to_string(),
            (_, Some(folder)) => inside(folder),
        };
        Self { purpose, path, folder: None, entries: Vec::new() }
    }

    pub(super) fn request(self) -> Request {
        let path = PathBuf::from(self.path.trim());
        match self.purpose {
            Purpose::OpenModel => Request::OpenModel(path, Reason::Chosen),
            Purpose::Borrow => Request::Borrow(path),
            Purpose::OpenGraph => Request::OpenGraph(path),
            Purpose::SaveGraph => Request::Save(Saving { path: Some(path), ..Saving::default() }),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        let (title, verb) = self.purpose.title_and_verb();
        ui.label(RichText::new(title).heading());
        let field = ui.add(TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY));
        let field = widgets::named(field, "Path");
        let mut is_chosen = field.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));
        let folder = self.list();
        ScrollArea::vertical()
            .min_scrolled_height(260.0)
            .max_height(260.0)
            .auto_shrink(false)
            .show(ui, |ui| {
                if let Some(parent) = folder.parent()
                    && fields::line(ui, false, "⬆ Up", "").clicked()
                {
                    self.path = inside(parent);
                }
                for (is_file, name) in &self.entries {
                    let path = folder.join(name);
                    let is_named = Path::new(&self.path) == path;
                    let line =
                        fields::line(ui, is_named, name, if *is_file { "" } else { "folder" });
                    if line.clicked() {
                        is_chosen |= is_named;
                        self.path =
                            if *is_file { path.display().to_string() } else { inside(&path) };
                    }
                }
            });
        match buttons(ui, &[(Answer::Yes, verb)]).or(is_chosen.then_some(Answer::Yes)) {
            Some(Answer::Yes) if self.path.trim().is_empty() => None,
            Some(Answer::Yes) if Path::new(&self.path).is_dir() => {
                self.path = inside(Path::new(&self.path));
                None
            }
            answer => answer,
        }
    }

    /// Reads the folder if it has changed, and returns it.
    fn list(&mut self) -> PathBuf {
        let end = self.path.rfind(std::path::is_separator).map_or(0, |at| at + 1);
        let folder = PathBuf::from(if end == 0 { "." } else { &self.path[..end] });
        if self.folder.as_ref() != Some(&folder) {
            let paths = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
            let listed = paths.filter(|it| it.is_dir() || self.purpose.accepts(it));
            let named = listed.map(|it| (!it.is_dir(), fields::file_name(&it)));
            self.entries = named.filter(|it| !it.1.starts_with('.')).take(MOST_ENTRIES).collect();
            self.entries.sort();
            self.folder = Some(folder.clone());
        }
        folder
    }
}

/// A folder's path, ready for a name to be typed after it.
fn inside(folder: &Path) -> String {
    format!("{}{MAIN_SEPARATOR}", folder.to_string_lossy().trim_end_matches(MAIN_SEPARATOR))
}
