//! The one way in which the engine writes a user's file. It is here since this is the lowest crate
//! that writes one; all others call `bunraku_assets::write_file`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{PoisonError, RwLock};

/// Shared by all who have a temporary file.
static WRITING: RwLock<()> = RwLock::new(());

/// Waits for the writes that are under way, and holds all later ones back for good. It is for a
/// process that is about to end.
pub fn end_writing() {
    std::mem::forget(WRITING.write());
}

/// Writes a whole file or leaves the old one untouched, and creates missing folders.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static WRITES: AtomicU32 = AtomicU32::new(0);

    // A rename would put a regular file in the place of a device, a pipe or a link.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    let serial = WRITES.fetch_add(1, Ordering::Relaxed);
    let temporary = folder.join(format!(".bunraku-{}-{serial}.tmp", std::process::id()));
    let _writing = WRITING.read().unwrap_or_else(PoisonError::into_inner);
    let written = fs::File::create(&temporary).and_then(|mut file| {
        file.write_all(bytes)?;
        let Ok(old) = fs::metadata(&path) else { return Ok(()) };
        if cfg!(unix) {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(old.permissions());
        }
        // Some file systems find the disk full only now, and the old file must outlive that.
        file.sync_data()
    });
    written.and_then(|()| fs::rename(&temporary, &path)).inspect_err(|_| {
        // The first error is the one worth reporting.
        let _ = fs::remove_file(&temporary);
    })
}
