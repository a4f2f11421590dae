//! Finds the files that a case names.

use super::Case;
use bunraku::assets::{Model, pack_folder};
use std::path::Path;

const PACK_PREFIX: &str = "pack:";

/// A file of an asset pack that is not there.
pub(crate) enum MissingPack {
    /// Packs are optional, so the case is skipped. Holds the path in the pack.
    NotInstalled(String),
    /// `BUNRAKU_ASSETS` promised the packs, so the case fails. Holds the message.
    Promised(String),
}

/// The case with paths that can be opened from the working folder.
pub(crate) fn locate(case: &Case) -> Result<Case, MissingPack> {
    let folder = case.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let mut located = case.clone();
    let values = located.settings.iter_mut().map(|setting| &mut setting.value);
    let is_model = is_marked_as_path(&case.scene) || Model::exists(folder.join(&case.scene));
    let model = is_model.then_some(&mut located.scene);
    let marked = values.filter(|text| is_marked_as_path(text));
    let files = located.preset.iter_mut().chain(&mut located.input).chain(&mut located.needs);
    for path in model.into_iter().chain(marked).chain(files) {
        *path = match path.strip_prefix(PACK_PREFIX) {
            Some(inside) => find_in_packs(inside)?,
            None => folder.join(&*path).to_string_lossy().into_owned(),
        };
    }
    Ok(located)
}

fn is_marked_as_path(text: &str) -> bool {
    [PACK_PREFIX, "./", "../"].iter().any(|prefix| text.starts_with(prefix))
}

fn find_in_packs(inside: &str) -> Result<String, MissingPack> {
    let is_promised = std::env::var_os("BUNRAKU_ASSETS").is_some_and(|value| !value.is_empty());
    match pack_folder().map(|folder| folder.join(inside)) {
        Some(path) if Model::exists(&path) => Ok(path.to_string_lossy().into_owned()),
        Some(path) if is_promised => Err(MissingPack::Promised(format!(
            "{}: no such file; add it, or unset BUNRAKU_ASSETS to skip the cases that need packs",
            path.display()
        ))),
        _ => Err(MissingPack::NotInstalled(inside.into())),
    }
}
