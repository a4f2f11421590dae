//! Reads models, graphs, sprite sets and every other kind of [`Reloadable`] again.

use super::{
    fault::Fault,
    files::{Files, Paths, folder_of},
    job::Job,
    news::{self, Entry, Status},
};
use crate::Host;
use bunraku::{
    prelude::*,
    reload::{Fresh, Reloadable},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

/// An asset, for as long as anything holds it.
struct Watch {
    asset: Reloadable,
    files: Vec<PathBuf>,
    is_in_use: bool,
    /// Whether it must be read when it is next in use.
    is_stale: bool,
    /// The files whose changes have not been taken yet.
    edited: Paths,
    reading: Job<Result<Fresh>>,
    /// Kept for whatever the game spawns from its own copy of the old asset.
    fresh: Option<Fresh>,
    fault: Option<Fault>,
}

#[derive(Default)]
pub(super) struct Assets {
    watches: BTreeMap<usize, Watch>,
    /// By their main files.
    reloaded: BTreeSet<PathBuf>,
}

impl Assets {
    /// Finds what the game uses now.
    pub(super) fn survey(&mut self, game: &Context) {
        let gone = self.watches.extract_if(.., |_, watch| watch.asset.is_gone());
        let unfinished = Vec::from_iter(gone.map(|(_, it)| it).filter(|it| !it.edited.is_empty()));
        self.watches.values_mut().for_each(|watch| watch.is_in_use = false);
        for asset in game.reloadables() {
            let watch = self.watches.entry(asset.id()).or_insert_with(|| {
                let mut watch = Watch::new(asset);
                // A graph is bound anew when its model reloads, and its own edit must not be lost.
                if let Some(old) = unfinished.iter().find(|old| old.is_like(&watch)) {
                    (watch.is_stale, watch.edited) = (true, old.edited.clone());
                    watch.fault = old.fault.clone();
                }
                watch
            });
            watch.is_in_use = true;
        }
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.watches.values().flat_map(Watch::paths)
    }

    pub(super) fn note(&mut self, changed: &Paths) {
        for watch in self.watches.values_mut() {
            if watch.paths().any(|path| changed.contains(path)) {
                (watch.is_stale, watch.fresh) = (true, None);
                watch.edited.extend(watch.files.iter().filter(|it| changed.contains(*it)).cloned());
            }
        }
    }

    pub(super) fn update(&mut self, files: &Files, host: &mut Host) {
        let mut has_reloaded = false;
        for watch in self.watches.values_mut() {
            match watch.advance(host.game) {
                Ok(true) if !watch.edited.is_empty() => {
                    news::announce(&std::mem::take(&mut watch.edited), host);
                    self.reloaded.insert(watch.files[0].clone());
                    has_reloaded = true;
                }
                Ok(_) => {}
                Err(error) => {
                    let fault = Fault::new(&error, &watch.files, &watch.edited, files);
                    news::report(fault, &mut watch.fault, host);
                }
            }
        }
        // A model and its graph may each have been refused for want of the other's edit.
        if has_reloaded {
            self.survey(host.game);
            self.watches.values_mut().for_each(|watch| watch.is_stale |= watch.fault.is_some());
        }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let shown = self.watches.values().filter(|it| it.is_in_use && !it.files.is_empty());
        shown.map(|watch| {
            let (is_reading, fault) = (watch.reading.is_pending(), watch.fault.as_ref());
            let status = Status::of(is_reading, fault, self.reloaded.contains(&watch.files[0]));
            Entry { kind: watch.asset.kind(), files: &watch.files, status, fault }
        })
    }
}

impl Watch {
    fn new(asset: Reloadable) -> Self {
        Self {
            files: asset.files(),
            asset,
            is_in_use: true,
            is_stale: false,
            edited: Paths::new(),
            reading: Job::default(),
            fresh: None,
            fault: None,
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        (self.asset.kind(), self.files.first()) == (other.asset.kind(), other.files.first())
    }

    /// A broken edit may name a file that is yet to come, so its folder is watched too.
    fn paths(&self) -> impl Iterator<Item = &Path> {
        let folder = self.files.first().filter(|_| self.fault.is_some()).map(|it| folder_of(it));
        self.files.iter().map(PathBuf::as_path).chain(folder)
    }

    /// Returns whether it moved the asset's users.
    fn advance(&mut self, game: &mut Context) -> Result<bool> {
        if let Some(read) = self.reading.take().filter(|_| !self.is_stale) {
            self.fresh = Some(read?);
        }
        if !self.is_in_use || self.reading.is_pending() || self.asset.is_gone() {
            return Ok(false);
        }
        if std::mem::take(&mut self.is_stale) {
            let asset = self.asset.clone();
            self.reading = Job::start(move || asset.read());
        } else if let Some(fresh) = self.fresh.take() {
            self.asset.replace(game, &fresh)?;
            (self.fresh, self.fault, self.is_in_use) = (Some(fresh), None, false);
            return Ok(true);
        }
        Ok(false)
    }
}
