//! Scenes as data files.
//!
#![doc = include_str!("../docs/scene-files.md")]
#![forbid(unsafe_code)]

mod camera;
mod crowd;
mod document;
mod fire;
mod light;
mod model;
mod object;
mod settings;
mod source;
#[cfg(test)]
mod tests;
mod values;

use bunraku::{VersionedFile, prelude::*};
use document::Document;
use source::Source;
use std::{path::Path, sync::Arc};

const VERSION: u32 = 1;

/// The `name` of an object or a crowd, as a component by which a game finds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(String);

impl Name {
    /// As the file has it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The entity with this name, once the scene has started.
    pub fn find(game: &Context, name: &str) -> Option<Entity> {
        let mut named = game.world.query::<(Entity, &Self)>();
        named.iter().find(|(_, it)| it.0 == name).map(|(entity, _)| entity)
    }
}

/// Reads a scene file. The scene has the file's name, less its extension.
///
/// Faults in the text are errors here. Those that only a model can show, such as a wrong clip,
/// come when the scene starts, and name the line too.
pub fn load(path: &Path) -> Result<Scene> {
    scene_of(Source::new(path, VersionedFile::load(path, VERSION)?))
}

/// As [`load`], for text that is at hand, as from `include_str!`. The scene's name, its errors and
/// its relative paths come from `path`.
pub fn from_text(path: &Path, text: &str) -> Result<Scene> {
    scene_of(Source::new(path, VersionedFile::from_text(path, text, VERSION)?))
}

fn scene_of(source: Source) -> Result<Scene> {
    let document = Arc::new(Document::read(source)?);
    Ok(Scene::new(document.name(), document.about().to_owned(), move |app| {
        document.configure(app)?;
        let document = Arc::clone(&document);
        app.on_start(move |game| document.spawn(game));
        Ok(())
    }))
}
