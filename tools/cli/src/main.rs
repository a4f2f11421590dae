//! The `bunraku` command.
#![forbid(unsafe_code)]

mod bench;
mod doctor;
mod inspect;
mod new;
mod pose;
mod scene_file;

use bunraku_commands::{Catalogue, SceneCommand, run_main};
use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// A Vulkan game engine for games full of characters. With no command it plays the first scene.
#[derive(Parser)]
#[command(name = "bunraku", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Scene(SceneCommand),
    /// Reports a model's meshes, bones and clips, or a sprite file's layers and sequences
    Inspect(inspect::Inspect),
    /// Writes a posed model as an OBJ file
    Pose(pose::Pose),
    /// Runs a benchmark
    Bench(bench::Bench),
    /// Fetches or lists packs of models and clips
    Assets(bunraku_packs::Assets),
    /// Starts a game of your own in a new folder
    New(new::New),
    /// Checks this machine's devices, layers and features
    Doctor(doctor::Doctor),
}

fn with_editor(scene: bunraku::Scene) -> bunraku::Scene {
    #[cfg(feature = "editor")]
    let scene = scene.with_module(bunraku_editor::Editor);
    scene
}

fn main() -> ExitCode {
    let command = CommandLine::parse().command.unwrap_or(Command::Scene(SceneCommand::default()));
    let catalogue = Catalogue::new(bunraku_showcase::scenes().into_iter().map(with_editor))
        .with_scene_files(|path| scene_file::open(path).map(with_editor))
        .with_viewer(|it| with_editor(bunraku_showcase::viewer(it.path, it.clip, it.clips_from)));
    run_main(|| match command {
        Command::Scene(command) => command.run(&catalogue),
        Command::Inspect(command) => command.run(),
        Command::Pose(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Assets(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Doctor(command) => command.run(),
    })
}
