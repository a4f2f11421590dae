//! The benchmarks of the Bunraku engine.
//!
//! Each is a module with command-line `Options` and a `run` function that returns a [`Report`].

//!
//! It is a part of the `bunraku` program, and no other may rely on its items.
#![doc(hidden)]
#![forbid(unsafe_code)]

pub mod all;
pub mod animator;
pub mod characters;
pub mod clips;
pub mod crowd;
pub mod fire;
pub mod fires;
pub mod graph;
mod grid;
pub mod particles;
pub mod people;
pub mod pose;
pub mod props;
mod report;
pub mod sprites;
pub mod stage;
pub mod start;
pub mod zone;

pub use report::Report;

/// Why a benchmark could not run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BenchError {
    /// An option's value is out of range.
    #[error("--{option} {rule}")]
    BadOption {
        /// The option's name, without dashes.
        option: &'static str,
        /// What it must be, such as "must be from 1 to 1000".
        rule: String,
    },
    /// The model did not load, or lacks the clip.
    #[error(transparent)]
    Asset(#[from] bunraku_assets::AssetError),
    /// The engine failed.
    #[error(transparent)]
    Engine(#[from] bunraku::Error),
    /// The worker threads did not start.
    #[error("could not start the worker threads ({0}); ask for fewer with --threads")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

/// The unstarted game of a built-in scene, with these `KEY=VALUE` settings.
fn scene(name: &str, settings: &[String]) -> bunraku::Result<bunraku::App> {
    let scene = bunraku_showcase::scenes().into_iter().find(|scene| scene.name() == name);
    let unknown = || {
        bunraku::Error::other(format!("there is no scene `{name}`; `bunraku scenes` lists them"))
    };
    let mut app = scene.ok_or_else(unknown)?.app(0)?;
    for assignment in settings {
        let (key, value) = assignment.split_once('=').unwrap_or((assignment, ""));
        app.context.settings.set(key, value)?;
    }
    Ok(app)
}
