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
    open_scene_file: Option<fn(&Path) -> Result<Scene>>,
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
        let scenes = scenes.into_iter().collect();
        Self { scenes, open_file: None, open_scene_file: None, game_name: None }
    }

    /// Names the [folder](bunraku::App::use_players_folder) of the player's files. By default it has the
    /// program's name.
    pub fn with_game_name(self, name: impl Into<String>) -> Self {
        Self { game_name: Some(name.into()), ..self }
    }

    /// Lets a model file stand for a scene.
    pub fn with_viewer(self, open: fn(ModelFile<'_>) -> Scene) -> Self {
        Self { open_file: Some(open), ..self }
    }

    /// Lets a `.toml` file stand for a scene. Give it `bunraku_scene_file::load`, or a function
    /// that calls that and adds the game's own modules.
    pub fn with_scene_files(self, open: fn(&Path) -> Result<Scene>) -> Self {
        Self { open_scene_file: Some(open), ..self }
    }

    /// Runs the command that the process's arguments name.
    pub fn main(&self) -> ExitCode {
        let command = CommandLine::parse().command.unwrap_or_default();
        run_main(|| command.run(self))
    }

    /// The scene with this name or in this file, the viewer for this model, or the default scene.
    pub(crate) fn open(
        &self,
        name: Option<&Path>,
        clip: Option<&str>,
        clips_from: Option<&Path>,
    ) -> Result<Scene> {
        let named = |scene: &&Scene| name.is_none_or(|name| name.as_os_str() == scene.name());
        let path = name.unwrap_or(Path::new(""));
        let is_toml = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        let scene = if let Some(scene) = self.scenes.iter().find(named) {
            scene.clone()
        } else if is_toml {
            self.open_scene_file.ok_or_else(|| no_scene_files(path))?(path)?
        } else {
            let viewer = self.open_file.filter(|_| path.extension().is_some() || path.exists());
            let viewer = viewer.ok_or_else(|| self.unknown(path))?;
            return Ok(viewer(ModelFile { path, clip, clips_from }));
        };
        if clip.is_some() || clips_from.is_some() {
            return Err(Error::other(format!(
                "--clip is for model files, as is --clip-from, and {:?} is a scene; leave it out",
                scene.name()
            )));
        }
        Ok(scene)
    }

    fn unknown(&self, name: &Path) -> Error {
        let names: Vec<_> = self.scenes.iter().map(Scene::name).collect();
        let files = match (self.open_scene_file.is_some(), self.open_file.is_some()) {
            (true, true) => ", a scene file, or a model file",
            (true, false) => ", or a scene file",
            (false, true) => ", or a model file",
            (false, false) => "",
        };
        Error::other(format!("no scene {name:?}; give one of {}{files}", names.join(", ")))
    }
}

fn no_scene_files(path: &Path) -> Error {
    let problem = "this program opens no scene files; add \
        `.with_scene_files(bunraku_scene_file::load)` to its Catalogue";
    Error::File { path: path.into(), problem: problem.into() }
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
