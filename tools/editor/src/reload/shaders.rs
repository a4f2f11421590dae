//! Follows the shaders of all live pipelines, with their includes.
//!
//! An edit reaches every shader that includes its file, or none. It is compiled on another thread,
//! and counts as taken only after a few frames have run it, since a pass may still refuse it.

use super::{
    compile::{Compiled, Program, Programs},
    fault::Fault,
    files::{Files, Paths, was_written_after},
    job::Job,
    lender::Loan,
    news::{self, Entry, Status},
};
use crate::Host;
use bunraku::{gpu::Device, prelude::*};
use std::{
    collections::BTreeMap,
    mem::take,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

/// A frame takes the edits that were there when the one before it ended.
const TRIAL_FRAMES: u32 = 3;

/// Shaders that must change together.
#[derive(Default)]
struct Edit {
    programs: Programs,
    files: Paths,
    fault: Option<Fault>,
}

impl Edit {
    fn absorb(&mut self, other: Self) {
        self.programs.extend(other.programs);
        self.files.extend(other.files);
        self.fault = self.fault.take().or(other.fault);
    }
}

struct Outcome {
    listed: Vec<(Program, Vec<PathBuf>)>,
    /// Whether the broken edits were taken too, or `None` if nothing was tried.
    applied: Option<Result<bool>>,
}

pub(super) struct Shaders {
    /// What was written later is not what the program was built from.
    started: SystemTime,
    known: BTreeMap<Program, Vec<PathBuf>>,
    all_files: Paths,
    pub(super) wants_survey: bool,
    waiting: Edit,
    compiling: Edit,
    job: Job<Outcome>,
    /// What a refusal would take back, and the frames until it is announced.
    newest: Edit,
    trial: Option<u32>,
    refusal: Option<String>,
    broken: Vec<Edit>,
    reloaded: Programs,
}

impl Default for Shaders {
    fn default() -> Self {
        Self {
            started: SystemTime::now(),
            known: BTreeMap::new(),
            all_files: Paths::new(),
            wants_survey: false,
            waiting: Edit::default(),
            compiling: Edit::default(),
            job: Job::default(),
            newest: Edit::default(),
            trial: None,
            refusal: None,
            broken: Vec::new(),
            reloaded: Programs::new(),
        }
    }
}

impl Shaders {
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.all_files.iter().map(PathBuf::as_path)
    }

    pub(super) fn note(&mut self, changed: &Paths) {
        for (program, files) in &self.known {
            for file in files.iter().filter(|file| changed.contains(*file)) {
                self.waiting.programs.insert(*program);
                self.waiting.files.insert(file.clone());
            }
        }
    }

    pub(super) fn update(&mut self, files: &Files, host: &mut Host) {
        if let Some(reason) = self.refusal.take() {
            let edit = take(&mut self.newest);
            self.trial = None;
            self.put_aside(edit, &Error::other(reason), files, host);
        }
        if self.trial.take_if(|frames| *frames == 0).is_some() {
            news::announce(&self.newest.files, host);
            self.reloaded.extend(&self.newest.programs);
        }
        let Some(Outcome { listed, applied }) = self.job.take() else { return };
        for (program, sources) in listed {
            if !self.known.contains_key(&program) {
                for file in sources.iter().filter(|it| was_written_after(it, self.started)) {
                    self.waiting.programs.insert(program);
                    self.waiting.files.insert(file.clone());
                }
            }
            self.known.insert(program, sources);
        }
        self.all_files = self.known.values().flatten().cloned().collect();
        let mut edit = take(&mut self.compiling);
        match applied {
            None => self.waiting.absorb(edit),
            Some(Err(error)) => self.put_aside(edit, &error, files, host),
            Some(Ok(mends_all)) => {
                self.broken.extract_if(.., |_| mends_all).for_each(|other| edit.absorb(other));
                (self.newest, self.trial) = (Edit { fault: None, ..edit }, Some(TRIAL_FRAMES));
            }
        }
    }

    #[cfg(test)]
    pub(super) fn is_busy(&self) -> bool {
        self.job.is_pending() || self.refusal.is_some()
    }

    pub(super) fn has_faults(&self) -> bool {
        !self.broken.is_empty()
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.known.iter().map(|(program, files)| {
            let has_it = |edit: &&Edit| edit.programs.contains(program);
            let on_trial = self.trial.map(|_| &self.newest);
            let mut unfinished = [&self.waiting, &self.compiling].into_iter().chain(on_trial);
            let is_reading = unfinished.any(|edit| has_it(&edit));
            let fault = self.broken.iter().find(has_it).and_then(|edit| edit.fault.as_ref());
            let status = Status::of(is_reading, fault, self.reloaded.contains(program));
            Entry { kind: "shader", files, status, fault }
        })
    }

    fn put_aside(&mut self, mut edit: Edit, error: &Error, files: &Files, host: &mut Host) {
        let sources = edit.programs.iter().filter_map(|it| self.known.get(it)).flatten();
        let sources = Vec::from_iter(Paths::from_iter(sources.cloned()));
        news::report(Fault::new(error, &sources, &edit.files, files), &mut edit.fault, host);
        self.broken.push(edit);
    }

    /// Comes once in each frame that is drawn.
    pub(super) fn serve(&mut self, device: &Device, loan: &Arc<Loan>) {
        if !self.newest.programs.is_empty() {
            self.refusal = self.refusal.take().or_else(|| device.take_shader_refusal());
        }
        self.trial = self.trial.map(|frames| frames.saturating_sub(1));
        if self.job.is_pending() || self.trial.is_some() || self.refusal.is_some() {
            return;
        }
        let mut to_list = Programs::new();
        if take(&mut self.wants_survey) {
            to_list.extend(device.shader_sources().into_iter().map(Program::from));
            to_list.retain(|program| !self.known.contains_key(program));
        }
        if !to_list.is_empty() || !self.waiting.programs.is_empty() {
            self.start(to_list, Arc::clone(loan));
        }
    }

    /// A broken edit may only lack this one, as a fragment stage lacks its vertex stage. So all are
    /// tried together first, and then this one alone.
    fn start(&mut self, mut to_list: Programs, loan: Arc<Loan>) {
        let mut edit = take(&mut self.waiting);
        let touched = self.broken.extract_if(.., |it| !it.programs.is_disjoint(&edit.programs));
        Vec::from_iter(touched).into_iter().for_each(|other| edit.absorb(other));
        let others = Programs::from_iter(self.broken.iter().flat_map(|it| &it.programs).copied());
        let own = edit.programs.clone();
        to_list.extend(&own);
        self.compiling = edit;
        self.job = Job::start(move || {
            let device = loan.device();
            let Some(device) = &*device else { return Outcome { listed: vec![], applied: None } };
            let listed = to_list.into_iter().map(|it| (it, it.files())).collect();
            let applied = (!own.is_empty()).then(|| {
                let (mut compiled, all) = (Compiled::default(), others.iter().chain(&own).copied());
                if !others.is_empty() && compiled.apply(all, device, &loan).is_ok() {
                    return Ok(true);
                }
                compiled.apply(own.iter().copied(), device, &loan).map(|()| false)
            });
            // What the end of a scene cut short is tried again in the next.
            Outcome { listed, applied: applied.filter(|it| it.is_ok() || !loan.is_recalled()) }
        });
    }
}
