//! The scene commands as a library. One call gives a game's binary the engine's command line:
//!
//! ```no_run
//! use bunraku::prelude::*;
//!
//! fn main() -> std::process::ExitCode {
//!     let empty = Scene::new("empty", "Nothing but sky", |_| Ok(()));
//!     bunraku_commands::Catalogue::new([empty]).main()
//! }
//! ```
#![forbid(unsafe_code)]

mod catalogue;
mod compare;
mod graph;
mod options;
mod outcome;
mod play;
mod profile;
mod regress;
mod render;
mod settings;
mod sheet;
mod tracy;

pub use catalogue::{Catalogue, ModelFile};
pub use options::DeviceArgs;
pub use outcome::{Outcome, print, run_main};

use bunraku::Result;

/// The commands that every game has. Flatten this into a command line that has more.
#[derive(Debug, clap::Subcommand)]
#[non_exhaustive]
pub enum SceneCommand {
    /// Opens a scene in a window, or draws a still where there is no display
    Play(play::Play),
    /// Draws a frame, a strip of frames or a GIF
    Render(render::Render),
    /// Lists the scenes
    Scenes(catalogue::List),
    /// Lists a scene's settings, with their values and ranges
    Settings(settings::List),
    /// Draws a scene's frame graph: passes, barriers, lifetimes and shared memory
    Graph(graph::Graph),
    /// Runs the regression scenes against their baselines
    Regress(regress::Regress),
    /// Captures a profile of a scene
    Profile(profile::Profile),
    /// Compares two profiles
    Compare(compare::Compare),
}

impl SceneCommand {
    /// Runs it on a game's scenes.
    pub fn run(self, catalogue: &Catalogue) -> Result<Outcome> {
        match self {
            Self::Play(command) => command.run(catalogue),
            Self::Render(command) => command.run(catalogue),
            Self::Scenes(command) => command.run(catalogue),
            Self::Settings(command) => command.run(catalogue),
            Self::Graph(command) => command.run(catalogue),
            Self::Regress(command) => command.run(catalogue),
            Self::Profile(command) => command.run(catalogue),
            Self::Compare(command) => command.run(catalogue),
        }
    }
}

/// `play` with no arguments, which is what a binary does when it is given no command.
impl Default for SceneCommand {
    fn default() -> Self {
        Self::Play(play::Play::default())
    }
}
