//! Notices that files have changed, by asking for their times.
//!
//! Asking works alike for files that are renamed into place, linked, or on another machine.

use super::job::Job;
use bunraku::assets::read_file;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    time::SystemTime,
};

/// Of a text that is kept to show the place of a fault.
const MAX_TEXT_BYTES: usize = 1 << 20;

pub(super) type Paths = BTreeSet<PathBuf>;

/// A time and a length, or `None` for a missing file.
type Stamp = Option<(SystemTime, u64)>;
type Sighting = (PathBuf, Stamp, Option<String>);

struct File {
    /// When it was last reported.
    reported: Stamp,
    seen: Stamp,
    text: Option<String>,
    /// The text before the edits that have not been taken.
    good_text: Option<String>,
}

#[derive(Default)]
pub(super) struct Files {
    known: BTreeMap<PathBuf, File>,
    looking: Job<Vec<Sighting>>,
}

impl Files {
    pub(super) fn is_looking(&self) -> bool {
        self.looking.is_pending()
    }

    /// Starts to look at these, and forgets all others.
    pub(super) fn look_at(&mut self, paths: Paths) {
        self.known.retain(|path, _| paths.contains(path));
        let reported = |path: PathBuf| (self.known.get(&path).map(|file| file.reported), path);
        let paths = Vec::from_iter(paths.into_iter().map(reported));
        self.looking = Job::start(move || {
            let sight = |(reported, path): (Option<Stamp>, PathBuf)| {
                let stamp = stamp_of(&path);
                let text = (reported != Some(stamp)).then(|| text_of(&path)).flatten();
                (path, stamp, text)
            };
            paths.into_iter().map(sight).collect()
        });
    }

    /// The files that have changed and then stood still from one look to the next, so that none is
    /// read while it is being written. `is_faulty` tells whose last edit was not taken.
    pub(super) fn take_changes(&mut self, is_faulty: impl Fn(&Path) -> bool) -> Paths {
        let mut changed = Paths::new();
        for (path, stamp, text) in self.looking.take().into_iter().flatten() {
            let Some(file) = self.known.get_mut(&path) else {
                let good_text = text.clone();
                self.known.insert(path, File { reported: stamp, seen: stamp, text, good_text });
                continue;
            };
            if std::mem::replace(&mut file.seen, stamp) == stamp && file.reported != stamp {
                file.reported = stamp;
                let before = std::mem::replace(&mut file.text, text);
                if !is_faulty(&path) {
                    file.good_text = before;
                }
                changed.insert(path);
            }
        }
        changed
    }

    /// Whether it has been looked at, and was there.
    pub(super) fn has(&self, path: &Path) -> bool {
        self.known.get(path).is_some_and(|file| file.seen.is_some())
    }

    /// The first line that is unlike the last good version's.
    pub(super) fn first_edited_line(&self, path: &Path) -> Option<usize> {
        let file = self.known.get(path)?;
        let (now, good) = (file.text.as_ref()?, file.good_text.as_ref()?);
        let same = now.lines().zip(good.lines()).take_while(|(now, good)| now == good).count();
        (now != good).then(|| (same + 1).min(now.lines().count().max(1)))
    }
}

fn stamp_of(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub(super) fn was_written_after(path: &Path, time: SystemTime) -> bool {
    stamp_of(path).is_some_and(|(written, _)| written > time)
}

pub(super) fn text_of(path: &Path) -> Option<String> {
    let text = String::from_utf8(read_file(path, MAX_TEXT_BYTES).ok()?).ok()?;
    Some(text.trim_start_matches('\u{feff}').to_owned())
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
