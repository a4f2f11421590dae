//! Puts a pack in its folder, whole or not at all.
//!
//! A scene takes a pack's folder as the sign that the pack is there. So files wait in a hidden
//! folder until all have come, and a fetch that was cut short goes on from there.

use crate::{pack::Pack, source::Source};
use bunraku::{Error, Result, assets::write_file};
use std::{fs, io, path::Path};

pub(crate) const WAITING_ROOM: &str = ".fetching";

/// Returns how many files were lacking. `progress` hears the bytes done and the bytes due.
pub(crate) fn install(
    pack: &Pack,
    root: &Path,
    source: &Source,
    progress: &mut dyn FnMut(u64, u64),
) -> Result<usize> {
    // A whole pack may lie in a folder that we cannot write to.
    if pack.lacking(root).is_empty() {
        return Ok(0);
    }
    let _turn = wait_for_turn(pack, root)?;
    let lacking = pack.lacking(root);
    let staging = root.join(WAITING_ROOM).join(&pack.name);
    let due = lacking.iter().map(|(_, file)| file.bytes).sum();
    let mut done = 0;
    for &(origin, file) in &lacking {
        if !file.is_in(&staging) {
            let content =
                source.read(pack, (origin, file), &mut |bytes| progress(done + bytes, due))?;
            // Written outside, so that what a kill leaves behind never moves into the pack.
            let arrival = staging.with_added_extension("new");
            write_file(&arrival, &content)?;
            put(&arrival, &staging.join(&file.path))?;
        }
        done += file.bytes;
        progress(done, due);
    }

    let folder = root.join(&pack.folder);
    if folder.exists() {
        for (_, file) in &lacking {
            put(&staging.join(&file.path), &folder.join(&file.path))?;
        }
        // Only empty folders are left, and they do no harm.
        fs::remove_dir_all(&staging).ok();
    } else {
        put(&staging, &folder)?;
    }
    Ok(lacking.len())
}

/// Held until the file is dropped, or the process ends.
fn wait_for_turn(pack: &Pack, root: &Path) -> Result<fs::File> {
    let room = root.join(WAITING_ROOM);
    let lock = fs::create_dir_all(&room)
        .and_then(|()| fs::File::create(room.join(format!("{}.lock", pack.name))))
        .map_err(|error| unwritable(root, &error))?;
    if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
        log::info!("{}: waiting for another fetch of this pack", pack.name);
        lock.lock().map_err(|error| unwritable(root, &error))?;
    }
    Ok(lock)
}

fn put(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))
        .and_then(|()| fs::rename(from, to))
        .map_err(|error| unwritable(to, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    let repair = "set BUNRAKU_ASSETS to a writable folder with free space";
    Error::File { path: path.to_owned(), problem: format!("cannot be written ({error}); {repair}") }
}
