//! A graph with its history and its file.

use bunraku::anim::graph::{Graph, GraphError};
use bunraku::assets::{AssetError, write_file};
use egui::Id;
use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const MOST_STEPS: usize = 1000;

/// Why a graph was not saved.
#[derive(Debug)]
pub(in crate::workspace) enum Refusal {
    /// It would lose what this says, and may be asked for again.
    Loses(String),
    Fault(String),
}

/// A graph and its text. Texts are compared, since a graph that holds a NaN equals nothing.
#[derive(Clone)]
struct Version {
    graph: Graph,
    text: String,
}

impl From<Graph> for Version {
    fn from(graph: Graph) -> Self {
        Self { text: graph.to_text(), graph }
    }
}

pub(super) struct Document {
    path: PathBuf,
    now: Version,
    /// As it was opened or saved.
    kept: Version,
    /// The text of its file at that time, if it had one.
    on_disk: Option<String>,
    /// The file's time and length when it was last looked at.
    stamp: Option<(SystemTime, u64)>,
    past: VecDeque<Version>,
    future: Vec<Version>,
    /// The widget whose drag or typing made the last step, while that goes on.
    gesture: Option<Id>,
    /// The text in the draft's file.
    draft: Option<String>,
}

impl Document {
    /// A graph that has no file yet.
    pub(super) fn new(graph: Graph, path: PathBuf) -> Self {
        let now = Version::from(graph);
        let (kept, past, future) = (now.clone(), VecDeque::new(), Vec::new());
        Self {
            path,
            now,
            kept,
            on_disk: None,
            stamp: None,
            past,
            future,
            gesture: None,
            draft: None,
        }
    }

    pub(super) fn open(path: &Path) -> Result<Self, GraphError> {
        let stamp = stamp_of(path);
        let mut document = Self::new(Graph::load(path)?, path.to_owned());
        (document.on_disk, document.stamp) = (fs::read_to_string(path).ok(), stamp);
        Ok(document)
    }

    pub(super) fn graph(&self) -> &Graph {
        &self.now.graph
    }

    pub(super) fn text(&self) -> &str {
        &self.now.text
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn has_file(&self) -> bool {
        self.on_disk.is_some()
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.now.text != self.kept.text
    }

    /// Makes `graph` the next step. Changes under one unbroken `gesture` are one step.
    pub(super) fn edit(&mut self, graph: Graph, gesture: Option<Id>) {
        self.gesture = self.gesture.filter(|_| self.gesture == gesture);
        let changed = (graph != self.now.graph).then(|| Version::from(graph));
        let Some(next) = changed.filter(|it| it.text != self.now.text) else { return };
        let last = std::mem::replace(&mut self.now, next);
        self.future.clear();
        if self.gesture.is_none() {
            self.past.push_back(last);
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.gesture = gesture;
        } else if self.past.back().is_some_and(|start| start.text == self.now.text) {
            self.past.pop_back();
            self.gesture = None;
        }
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub(super) fn undo(&mut self) {
        self.gesture = None;
        self.future.extend(self.past.pop_back().map(|it| std::mem::replace(&mut self.now, it)));
    }

    pub(super) fn redo(&mut self) {
        self.gesture = None;
        self.past.extend(self.future.pop().map(|it| std::mem::replace(&mut self.now, it)));
    }

    /// Goes back to what was opened or saved, and leaves no draft for the next opening to find.
    pub(super) fn discard(&mut self) {
        self.edit(self.kept.graph.clone(), None);
        self.remove_draft();
    }

    /// A file that is not a graph is never replaced, and one that holds what this document lacks
    /// only if `may_replace`.
    pub(super) fn save(&mut self, path: &Path, may_replace: bool) -> Result<(), Refusal> {
        if path.exists() {
            let kept =
                |error| format!("{error}\nThat file stays as it is; save under another name.");
            Graph::load(path).map_err(|error| Refusal::Fault(kept(error)))?;
            if let Some(loss) = self.loss_in(path).filter(|_| !may_replace) {
                return Err(Refusal::Loses(format!("{} {loss}.", path.display())));
            }
        }
        let written =
            Graph::from_text(&self.now.text).map_err(|error| error.to_string()).and_then(|_| {
                write_file(path, self.now.text.as_bytes()).map_err(|error| error.to_string())
            });
        written.map_err(Refusal::Fault)?;
        self.remove_draft();
        (self.path, self.kept, self.gesture) = (path.to_owned(), self.now.clone(), None);
        (self.on_disk, self.stamp) = (Some(self.now.text.clone()), stamp_of(path));
        Ok(())
    }

    fn loss_in(&self, path: &Path) -> Option<&'static str> {
        let is_own = self.has_file() && path.canonicalize().ok() == self.path.canonicalize().ok();
        match fs::read_to_string(path).ok() {
            _ if !is_own => Some("holds another graph"),
            text if text != self.on_disk => Some("has been changed by another program"),
            text => text.filter(|it| has_comments(it)).map(|_| "has comments, which saving drops"),
        }
    }

    /// Takes up what another program has written, as a step, unless there are unsaved edits.
    pub(super) fn follow_file(&mut self) -> Result<(), GraphError> {
        let stamp = stamp_of(&self.path).filter(|_| self.has_file() && !self.is_unsaved());
        if stamp.is_some() && std::mem::replace(&mut self.stamp, stamp) != stamp {
            let mut newer = Self::open(&self.path)?;
            self.edit(newer.now.graph.clone(), None);
            (self.kept, self.on_disk) = (self.now.clone(), newer.on_disk.take());
        }
        Ok(())
    }

    /// Beside the graph's file.
    pub(super) fn draft_path(&self) -> PathBuf {
        let mut path = self.path.clone().into_os_string();
        path.push(".unsaved");
        path.into()
    }

    /// Takes up the edits that an earlier run left, as a step. Returns whether there were any.
    pub(super) fn restore_draft(&mut self) -> Result<bool, GraphError> {
        if self.draft_path().exists() {
            self.edit(Graph::load(self.draft_path())?, None);
            self.draft = Some(self.now.text.clone());
            // The edits are of an older text, so saving them must ask first.
            if self.is_unsaved() && self.stamp > stamp_of(&self.draft_path()) {
                self.on_disk = Some(String::new());
            }
        }
        Ok(self.is_unsaved())
    }

    pub(super) fn is_mid_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    /// Makes the draft's file hold the unsaved edits, or removes it if there are none.
    pub(super) fn keep_draft(&mut self) -> Result<(), AssetError> {
        if !self.is_unsaved() {
            self.remove_draft();
        } else if self.draft.as_ref() != Some(&self.now.text) {
            self.draft = Some(self.now.text.clone());
            write_file(&self.draft_path(), self.now.text.as_bytes())?;
        }
        Ok(())
    }

    fn remove_draft(&mut self) {
        if self.draft.take().is_some() {
            // One that stays is only offered again.
            fs::remove_file(self.draft_path()).ok();
        }
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        if let Err(error) = self.keep_draft() {
            log::warn!("{error}\nThe unsaved graph was:\n{}", self.now.text);
        }
    }
}

fn stamp_of(path: &Path) -> Option<(SystemTime, u64)> {
    path.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok()
}

/// Saving keeps each `#` that is not in a comment.
fn has_comments(text: &str) -> bool {
    let signs = |text: &str| text.matches('#').count();
    Graph::from_text(text).is_ok_and(|graph| signs(&graph.to_text()) < signs(text))
}
