//! A game's scenes, by name.

use crate::{Outcome, SceneCommand, print, run_main};
use bunraku::{Error, Result, Scene};
use clap::Parser;
use std::{path::Path, process::ExitCode};

/// A model file that stands for a scene.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ModelFile<'a> {
    /// The file.
    pub path: &'a Path,
    /// The `--clip` argument.
    pub clip: Option<&'a str>,
    /// The `--clip-from` argument.
    pub clips_from: Option<&'a Path>,
}

/// The scenes that a binary can open.
#[derive(Clone, Debug)]
#[must_use]
pub struct Catalogue {
    pub(crate) scenes: Vec<Scene>,
    open_file: Option<fn(ModelFile<'_>) -> Scene>,
    pub(crate) game_name: Option<String>,
}

/// Plays and draws this game's scenes.
#[derive(Parser)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<SceneCommand>,
}

impl Catalogue {
    /// The first scene is the default.
    pub fn new(scenes: impl IntoIterator<Item = Scene>) -> Self {
        Self { scenes: scenes.into_iter().collect(), open_file: None, game_name: None }
    }

    /// Names the [folder](bunraku::players_folder) of the player's files. By default it has the
    /// program's name.
    pub fn with_game_name(self, name: impl Into<String>) -> Self {
        Self { game_name: Some(name.into()), ..self }
    }

    /// Lets a model file stand for a scene.
    pub fn with_viewer(self, open: fn(ModelFile<'_>) -> Scene) -> Self {
        Self { open_file: Some(open), ..self }
    }

    /// Runs the command that the process's arguments name.
    pub fn main(&self) -> ExitCode {
        let command = CommandLine::parse().command.unwrap_or_default();
        run_main(|| command.run(self))
    }

    /// The scene with this name, the viewer for this file, or the default scene.
    pub(crate) fn open(
        &self,
        name: Option<&Path>,
        clip: Option<&str>,
        clips_from: Option<&Path>,
    ) -> Result<Scene> {
        let named = |scene: &&Scene| name.is_none_or(|name| name.as_os_str() == scene.name());
        let is_file = |path: &&Path| path.extension().is_some() || path.exists();
        match (self.scenes.iter().find(named), self.open_file.zip(name.filter(is_file))) {
            (Some(scene), _) if clip.is_some() || clips_from.is_some() => {
                Err(Error::other(format!(
                    "--clip is for model files, as is --clip-from, and {:?} is a scene; leave it out",
                    scene.name()
                )))
            }
            (Some(scene), _) => Ok(scene.clone()),
            (None, Some((open, path))) => Ok(open(ModelFile { path, clip, clips_from })),
            (None, None) => {
                let names: Vec<_> = self.scenes.iter().map(Scene::name).collect();
                let files = if self.open_file.is_some() { ", or a model file" } else { "" };
                let name = name.unwrap_or(Path::new(""));
                Err(Error::other(format!(
                    "no scene {name:?}; give one of {}{files}",
                    names.join(", ")
                )))
            }
        }
    }
}

/// The arguments of `scenes`.
#[derive(Debug, clap::Args)]
pub struct List {
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

impl List {
    pub(crate) fn run(self, catalogue: &Catalogue) -> Result<Outcome> {
        let scenes = catalogue.scenes.iter();
        if self.json {
            let entry =
                |scene: &Scene| serde_json::json!({ "name": scene.name(), "about": scene.about() });
            print(scenes.map(entry).collect::<serde_json::Value>())?;
        } else {
            let width = scenes.clone().map(|scene| scene.name().chars().count()).max().unwrap_or(0);
            for scene in scenes {
                print(format_args!("{:width$}  {}", scene.name(), scene.about()))?;
            }
        }
        Ok(Outcome::Done)
    }
}
