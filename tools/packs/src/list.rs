//! What the commands print.

use crate::pack::Pack;
use serde_json::{Value, json};
use std::path::Path;

/// A word for the pack's state, and how many of its files are absent or changed.
fn state(pack: &Pack, root: &Path) -> (&'static str, usize) {
    match pack.lacking(root).len() {
        0 => ("installed", 0),
        lacking if root.join(&pack.folder).exists() => ("damaged", lacking),
        lacking => ("missing", lacking),
    }
}

pub(crate) fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

pub(crate) fn text(packs: &[Pack], root: &Path) -> String {
    let mut text = format!("Packs in {}\n", root.display());
    for pack in packs {
        let Pack { name, about, licence, credit, .. } = pack;
        let (state, lacking) = state(pack, root);
        text += &format!("\n{name}: {state}, {}\n  {about}\n", megabytes(pack.bytes()));
        text += &format!("  {licence}, by {credit}\n");
        if state == "damaged" {
            text += &format!("  Files absent or changed: {lacking} of {}\n", pack.files().count());
        }
    }
    text + "\n`bunraku assets fetch PACK` gets or mends one."
}

pub(crate) fn json(packs: &[Pack], root: &Path) -> String {
    let describe = |pack: &Pack| {
        let (state, lacking) = state(pack, root);
        json!({
            "name": pack.name,
            "about": pack.about,
            "state": state,
            "folder": root.join(&pack.folder).to_string_lossy(),
            "bytes": pack.bytes(),
            "files": pack.files().count(),
            "files_lacking": lacking,
            "licence": pack.licence,
            "credit": pack.credit,
        })
    };
    format!("{:#}", packs.iter().map(describe).collect::<Value>())
}

pub(crate) fn installed(pack: &Pack, root: &Path, fetched: usize) -> String {
    let Pack { name, licence, credit, .. } = pack;
    let (folder, files) = (root.join(&pack.folder), pack.files().count());
    let outcome = match fetched {
        0 => "is already in".to_owned(),
        _ => format!("had {fetched} of its {files} files fetched into"),
    };
    format!("{name} {outcome} {}\n  {licence}, by {credit}", folder.display())
}
